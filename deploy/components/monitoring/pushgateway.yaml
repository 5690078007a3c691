apiVersion: apps/v1
kind: Deployment
metadata:
  name: pushgateway
  namespace: planewright
spec:
  # Never two at a time: each would get only some of the pushes.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels:
      app.kubernetes.io/name: pushgateway
  template:
    metadata:
      labels:
        app.kubernetes.io/name: pushgateway
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: pushgateway
        image: quay.io/prometheus/pushgateway:v1.11.3
        ports:
        - {name: http, containerPort: 9091}
        readinessProbe:
          httpGet: {path: /-/ready, port: http}
        resources:
          requests: {cpu: 10m, memory: 32Mi}
          limits: {memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: pushgateway
  namespace: planewright
  labels:
    app.kubernetes.io/name: pushgateway
spec:
  selector:
    app.kubernetes.io/name: pushgateway
  ports:
  - {name: http, port: 9091, targetPort: http}
---
# The gateway has no authentication, so hosted control planes must not reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: pushgateway
  namespace: planewright
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: pushgateway
  policyTypes: [Ingress]
  ingress:
  - ports:
    - {port: 9091, protocol: TCP}
    from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/name: planewright
    - podSelector:
        matchLabels:
          app.kubernetes.io/name: prometheus
      namespaceSelector:
        matchExpressions:
        - {key: planewright.io/cluster, operator: DoesNotExist}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: planewright
  namespace: planewright
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: pushgateway
  endpoints:
  # Keeps the job and instance that were pushed.
  - {port: http, interval: 30s, honorLabels: true}
