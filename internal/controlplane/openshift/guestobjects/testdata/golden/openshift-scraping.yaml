name: openshift-scraping
requires:
- servicemonitors.monitoring.coreos.com
after:
- push-gateway
---
kind: Role
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: prometheus-k8s
  namespace: openshift-roks-metrics
rules:
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - ""
  resources:
  - services
  - endpoints
  - pods
---
kind: RoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: prometheus-k8s
  namespace: openshift-roks-metrics
subjects:
- kind: ServiceAccount
  name: prometheus-k8s
  namespace: openshift-monitoring
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: prometheus-k8s
---
kind: ServiceMonitor
apiVersion: monitoring.coreos.com/v1
metadata:
  name: roks-metrics-push-gateway
  namespace: openshift-roks-metrics
spec:
  endpoints:
  - port: http
    path: /metrics
    interval: "30s"
    honorLabels: true
  selector:
    matchLabels:
      app: push-gateway
---
kind: ServiceMonitor
apiVersion: monitoring.coreos.com/v1
metadata:
  name: roks-metrics
  namespace: openshift-roks-metrics
spec:
  endpoints:
  - port: https
    path: /metrics
    interval: "30s"
    scheme: https
    tlsConfig:
      caFile: /etc/prometheus/configmaps/serving-certs-ca-bundle/service-ca.crt
      serverName: roks-metrics.openshift-roks-metrics.svc
    metricRelabelings:
    - action: drop
      regex: apiserver_.*
      sourceLabels:
      - "__name__"
    - action: drop
      regex: go_.*
      sourceLabels:
      - "__name__"
    - action: drop
      regex: promhttp_.*
      sourceLabels:
      - "__name__"
  jobLabel: component
  selector:
    matchLabels:
      app: metrics
