---
kind: PodDisruptionBudget
apiVersion: policy/v1
metadata:
  name: kube-controller-manager
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
spec:
  selector:
    matchLabels:
      app: kube-controller-manager
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: kube-controller-manager
  namespace: master-acme
  labels:
    app: kube-controller-manager
    planewright.io/cluster: acme
spec:
  replicas: 3
  selector:
    matchLabels:
      app: kube-controller-manager
  template:
    metadata:
      labels:
        app: kube-controller-manager
    spec:
      volumes:
      - name: keys
        secret:
          secretName: kube-controller-manager-keys
          defaultMode: 416
      containers:
      - name: kube-controller-manager
        image: registry.k8s.io/kube-controller-manager:v1.34.3
        command:
        - kube-controller-manager
        args:
        - --use-service-account-credentials=true
        - --service-account-private-key-file=/etc/kubernetes/keys/token.key
        - --root-ca-file=/etc/kubernetes/keys/ca.crt
        - --cluster-signing-cert-file=/etc/kubernetes/keys/ca.crt
        - --cluster-signing-key-file=/etc/kubernetes/keys/ca.key
        - --client-ca-file=/etc/kubernetes/keys/ca.crt
        - --authentication-skip-lookup=true
        - --controllers=*,bootstrapsigner,tokencleaner
        - --service-cluster-ip-range=$(SERVICE_CIDRS)
        - --cluster-cidr=10.244.0.0/16
        - --allocate-node-cidrs=true
        - --kubeconfig=/etc/kubernetes/keys/kubeconfig
        - --authentication-kubeconfig=/etc/kubernetes/keys/kubeconfig
        - --authorization-kubeconfig=/etc/kubernetes/keys/kubeconfig
        - --tls-cert-file=/etc/kubernetes/keys/tls.crt
        - --tls-private-key-file=/etc/kubernetes/keys/tls.key
        - --leader-elect-lease-duration=30s
        - --leader-elect-renew-deadline=20s
        - --profiling=false
        env:
        - name: SERVICE_CIDRS
          valueFrom:
            configMapKeyRef:
              name: fixed-settings
              key: SERVICE_CIDRS
        - name: API_SERVERS_ROLLED_OUT
          valueFrom:
            configMapKeyRef:
              name: keeper-status
              key: rolled-out-1.34
        resources:
          requests:
            cpu: "25m"
            memory: "128Mi"
        volumeMounts:
        - name: keys
          readOnly: true
          mountPath: /etc/kubernetes/keys/
        livenessProbe:
          httpGet:
            path: /healthz
            port: 10257
            scheme: HTTPS
          timeoutSeconds: 15
          periodSeconds: 10
          failureThreshold: 8
        readinessProbe:
          httpGet:
            path: /healthz
            port: 10257
            scheme: HTTPS
          timeoutSeconds: 5
          periodSeconds: 5
        startupProbe:
          httpGet:
            path: /healthz
            port: 10257
            scheme: HTTPS
          timeoutSeconds: 5
          periodSeconds: 1
          failureThreshold: 600
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
      automountServiceAccountToken: false
      securityContext:
        runAsUser: 65532
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              labelSelector:
                matchLabels:
                  app: kube-controller-manager
              topologyKey: kubernetes.io/hostname
      enableServiceLinks: false
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: kube-controller-manager
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: kube-controller-manager
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  revisionHistoryLimit: 2
