apiVersion: apps/v1
kind: Deployment
metadata:
  name: planewright
  namespace: planewright
  labels:
    app.kubernetes.io/name: planewright
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: planewright
  template:
    metadata:
      labels:
        app.kubernetes.io/name: planewright
      annotations:
        kubectl.kubernetes.io/default-container: planewright
        planewright.io/image: localhost/planewright:latest
    spec:
      serviceAccountName: planewright-service
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/name: planewright
      containers:
      - name: planewright
        image: localhost/planewright:latest
        imagePullPolicy: IfNotPresent
        args:
        - serve
        - --listen=127.0.0.1:8080
        - --probe-listen=:8081
        - --behind-proxy
        - --image=$(IMAGE)
        # Longer than the proxy's sleep: callers' open connections end at the proxy first.
        - --shutdown-delay=10s
        env:
        - name: IMAGE
          valueFrom:
            fieldRef: {fieldPath: "metadata.annotations['planewright.io/image']"}
        - name: NAMESPACE
          valueFrom:
            fieldRef: {fieldPath: metadata.namespace}
        ports:
        - {name: probes, containerPort: 8081}
        livenessProbe:
          httpGet: {path: /healthz, port: probes}
          timeoutSeconds: 5
          failureThreshold: 6
        readinessProbe:
          httpGet: {path: /readyz, port: probes}
          periodSeconds: 2
          timeoutSeconds: 5
        resources:
          requests: {cpu: 50m, memory: 128Mi}
          limits: {memory: 512Mi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
      - name: kube-rbac-proxy
        image: quay.io/brancz/kube-rbac-proxy:v0.23.1
        args:
        - --secure-listen-address=:8443
        - --proxy-endpoints-port=8444
        - --upstream=http://127.0.0.1:8080/
        # Without it, the proxy now and then cuts short its answer to an HTTP/1.1 caller.
        - --upstream-force-h2c
        - --auth-header-fields-enabled
        # Each new path costs one access review, and the default allows five a second.
        - --kube-api-qps=200
        - --kube-api-burst=400
        ports:
        - {name: https, containerPort: 8443}
        - {name: proxy-probes, containerPort: 8444}
        readinessProbe:
          httpGet: {path: /healthz, port: proxy-probes, scheme: HTTPS}
          periodSeconds: 2
          timeoutSeconds: 5
        lifecycle:
          # Until every node has stopped sending it new connections.
          preStop:
            sleep: {seconds: 5}
        resources:
          requests: {cpu: 20m, memory: 32Mi}
          limits: {memory: 256Mi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: planewright
  namespace: planewright
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: planewright
