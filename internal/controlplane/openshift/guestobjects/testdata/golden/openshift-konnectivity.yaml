name: openshift-konnectivity
fills:
- object:
    apiVersion: v1
    kind: Secret
    namespace: kube-system
    name: konnectivity-agent
  path:
  - data
  - tls.crt
  from:
    secret: konnectivity-node-agent
    key: tls.crt
  base64: true
- object:
    apiVersion: v1
    kind: Secret
    namespace: kube-system
    name: konnectivity-agent
  path:
  - data
  - tls.key
  from:
    secret: konnectivity-node-agent
    key: tls.key
  base64: true
- object:
    apiVersion: v1
    kind: ConfigMap
    namespace: kube-system
    name: konnectivity-ca-bundle
  path:
  - data
  - ca.crt
  from:
    configMap: konnectivity-ca-bundle
    key: ca.crt
- object:
    apiVersion: apps/v1
    kind: DaemonSet
    namespace: kube-system
    name: konnectivity-agent
  path:
  - spec
  - template
  - metadata
  - annotations
  - planewright.io/keys
  from:
    secret: konnectivity-node-agent
    key: tls.crt
---
kind: Secret
apiVersion: v1
metadata:
  name: konnectivity-agent
  namespace: kube-system
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: konnectivity-ca-bundle
  namespace: kube-system
---
kind: DaemonSet
apiVersion: apps/v1
metadata:
  name: konnectivity-agent
  namespace: kube-system
  labels:
    app: konnectivity-agent
spec:
  selector:
    matchLabels:
      app: konnectivity-agent
  template:
    metadata:
      labels:
        app: konnectivity-agent
    spec:
      volumes:
      - name: agent-certs
        secret:
          secretName: konnectivity-agent
          defaultMode: 416
      - name: konnectivity-ca
        configMap:
          name: konnectivity-ca-bundle
          defaultMode: 416
      containers:
      - name: konnectivity-agent
        image: registry.example/ocp/apiserver-network-proxy:4.17.3
        command:
        - /bin/proxy-agent
        args:
        - --ca-cert=/etc/konnectivity/ca/ca.crt
        - --agent-cert=/etc/konnectivity/agent/tls.crt
        - --agent-key=/etc/konnectivity/agent/tls.key
        - --proxy-server-host=api.acme.example
        - --proxy-server-port=6444
        - --health-server-port=8093
        - --agent-identifiers=default-route=true
        - --keepalive-time=30s
        - --probe-interval=5s
        - --sync-interval=5s
        - --sync-interval-cap=30s
        - --logtostderr=true
        - --v=3
        resources:
          requests:
            cpu: "40m"
            memory: "25Mi"
        volumeMounts:
        - name: konnectivity-ca
          mountPath: /etc/konnectivity/ca
        - name: agent-certs
          mountPath: /etc/konnectivity/agent
        livenessProbe:
          httpGet:
            path: /healthz
            port: 8093
            scheme: HTTP
          timeoutSeconds: 5
          periodSeconds: 30
          failureThreshold: 6
        readinessProbe:
          httpGet:
            path: /readyz
            port: 8093
            scheme: HTTP
          timeoutSeconds: 5
          periodSeconds: 30
          failureThreshold: 1
        startupProbe:
          httpGet:
            path: /healthz
            port: 8093
            scheme: HTTP
          timeoutSeconds: 5
          periodSeconds: 5
          failureThreshold: 60
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
      dnsPolicy: Default
      automountServiceAccountToken: false
      securityContext:
        runAsUser: 65532
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      tolerations:
      - operator: Exists
      priorityClassName: system-node-critical
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: "10%"
