---
kind: Namespace
apiVersion: v1
metadata:
  name: planewright-metrics
  labels:
    pod-security.kubernetes.io/enforce: restricted
spec: {}
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: planewright:metrics-pusher
rules:
- verbs:
  - get
  nonResourceURLs:
  - /metrics
---
kind: Role
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: metrics-pusher
  namespace: planewright-metrics
rules:
- verbs:
  - update
  - delete
  apiGroups:
  - ""
  resources:
  - services/proxy
  resourceNames:
  - push-gateway:http
---
kind: Service
apiVersion: v1
metadata:
  name: push-gateway
  namespace: planewright-metrics
  labels:
    app: push-gateway
spec:
  ports:
  - name: http
    protocol: TCP
    port: 9091
    targetPort: http
  selector:
    app: push-gateway
  type: ClusterIP
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: planewright:metrics-pusher
subjects:
- kind: User
  apiGroup: rbac.authorization.k8s.io
  name: planewright:metrics-pusher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: planewright:metrics-pusher
---
kind: RoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: metrics-pusher
  namespace: planewright-metrics
subjects:
- kind: User
  apiGroup: rbac.authorization.k8s.io
  name: planewright:metrics-pusher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: metrics-pusher
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: push-gateway
  namespace: planewright-metrics
spec:
  replicas: 1
  selector:
    matchLabels:
      app: push-gateway
  template:
    metadata:
      labels:
        app: push-gateway
      annotations:
        planewright.io/restarted-at: "2027-01-04T10:00:00Z"
    spec:
      containers:
      - name: push-gateway
        image: quay.io/prometheus/pushgateway:v1.11.3
        command:
        - pushgateway
        ports:
        - name: http
          containerPort: 9091
        resources:
          requests:
            cpu: "10m"
            memory: "50Mi"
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
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 1
      maxSurge: 0
