---
kind: ServiceAccount
apiVersion: v1
metadata:
  name: coredns
  namespace: kube-system
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:coredns
rules:
- verbs:
  - list
  - watch
  apiGroups:
  - ""
  resources:
  - endpoints
  - namespaces
  - pods
  - services
- verbs:
  - list
  - watch
  apiGroups:
  - discovery.k8s.io
  resources:
  - endpointslices
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: coredns
  namespace: kube-system
  annotations:
    planewright.io/allow-drift: "true"
data:
  Corefile: |
    .:53 {
        errors
        health {
            lameduck 5s
        }
        ready
        kubernetes cluster.local in-addr.arpa ip6.arpa {
            pods insecure
            fallthrough in-addr.arpa ip6.arpa
        }
        prometheus :9153
        forward . /etc/resolv.conf
        cache 30
        loop
        reload
        loadbalance
    }
---
kind: Service
apiVersion: v1
metadata:
  name: kube-dns
  namespace: kube-system
  labels:
    k8s-app: kube-dns
spec:
  ports:
  - name: dns
    protocol: UDP
    port: 53
    targetPort: 53
  - name: dns-tcp
    protocol: TCP
    port: 53
    targetPort: 53
  - name: metrics
    protocol: TCP
    port: 9153
    targetPort: 9153
  selector:
    k8s-app: kube-dns
  clusterIP: "10.95.0.10"
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:coredns
subjects:
- kind: ServiceAccount
  name: coredns
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:coredns
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: coredns
  namespace: kube-system
spec:
  replicas: 2
  selector:
    matchLabels:
      k8s-app: kube-dns
  template:
    metadata:
      labels:
        k8s-app: kube-dns
    spec:
      volumes:
      - name: config
        configMap:
          name: coredns
      containers:
      - name: coredns
        image: mirror.example:5000/k8s/coredns/coredns:v1.12.1
        args:
        - --conf=/etc/coredns/Corefile
        resources:
          requests:
            cpu: "100m"
            memory: "70Mi"
        volumeMounts:
        - name: config
          readOnly: true
          mountPath: /etc/coredns
        livenessProbe:
          httpGet:
            path: /health
            port: 8080
            scheme: HTTP
          timeoutSeconds: 15
          periodSeconds: 10
          failureThreshold: 8
        readinessProbe:
          httpGet:
            path: /ready
            port: 8181
            scheme: HTTP
          timeoutSeconds: 5
          periodSeconds: 5
        startupProbe:
          httpGet:
            path: /ready
            port: 8181
            scheme: HTTP
          timeoutSeconds: 5
          periodSeconds: 1
          failureThreshold: 600
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            add:
            - NET_BIND_SERVICE
            drop:
            - ALL
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
      dnsPolicy: Default
      nodeSelector:
        kubernetes.io/os: linux
      serviceAccountName: coredns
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
                  k8s-app: kube-dns
              topologyKey: kubernetes.io/hostname
      priorityClassName: system-cluster-critical
  strategy: {}
