name: openshift-metrics-server
after:
- push-gateway
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: roks-metrics
rules:
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - config.openshift.io
  resources:
  - infrastructures
  - featuregates
  - proxies
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - build.openshift.io
  resources:
  - builds
---
kind: ServiceAccount
apiVersion: v1
metadata:
  name: roks-metrics
  namespace: openshift-roks-metrics
---
kind: Service
apiVersion: v1
metadata:
  name: roks-metrics
  namespace: openshift-roks-metrics
  labels:
    app: metrics
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: serving-cert
spec:
  ports:
  - name: https
    port: 8443
    targetPort: https
  selector:
    app: metrics
  type: ClusterIP
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: roks-metrics
subjects:
- kind: ServiceAccount
  name: roks-metrics
  namespace: openshift-roks-metrics
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: roks-metrics
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: metrics
  namespace: openshift-roks-metrics
spec:
  replicas: 1
  selector:
    matchLabels:
      app: metrics
  template:
    metadata:
      labels:
        app: metrics
      annotations:
        openshift.io/required-scc: restricted-v2
    spec:
      volumes:
      - name: serving-cert
        secret:
          secretName: serving-cert
          defaultMode: 288
          optional: true
      containers:
      - name: metrics
        image: registry.example/metrics:v1
        args:
        - --v=3
        - --listen=:8443
        ports:
        - name: https
          containerPort: 8443
        resources:
          requests:
            cpu: "10m"
            memory: "50Mi"
        volumeMounts:
        - name: serving-cert
          mountPath: /var/run/secrets/serving-cert
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
      serviceAccountName: roks-metrics
      tolerations:
      - key: multi-az-worker
        operator: Equal
        value: "true"
        effect: NoSchedule
      priorityClassName: system-cluster-critical
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 1
      maxSurge: 0
