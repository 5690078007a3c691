---
kind: ServiceAccount
apiVersion: v1
metadata:
  name: keeper
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
---
kind: Role
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: keeper
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
rules:
- verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  apiGroups:
  - ""
  resources:
  - secrets
  - configmaps
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - ""
  resources:
  - services
- verbs:
  - get
  - list
  - watch
  - patch
  apiGroups:
  - ""
  resources:
  - pods
  - persistentvolumeclaims
- verbs:
  - get
  - list
  - watch
  - patch
  apiGroups:
  - apps
  resources:
  - deployments
  - statefulsets
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: keeper-config
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
data:
  config.yaml: |
    format: 1
    id: acme
    fixed:
      DIGEST_176f5fe412fdfcd6: "true"
      DISTRIBUTION: Kubernetes
      DNS_DOMAIN: cluster.local
      ENCRYPTION: keeper
      FORMAT: "1"
      PKI: Managed
      SERVICE_CIDRS: "10.96.0.0/16"
      STORE_PEERS: etcd-0=https://etcd-0.etcd.master-acme.svc:2380,etcd-1=https://etcd-1.etcd.master-acme.svc:2380,etcd-2=https://etcd-2.etcd.master-acme.svc:2380
      STORE_PREFIX: /registry
      STORE_SERVERS: https://etcd-0.etcd.master-acme.svc:2379,https://etcd-1.etcd.master-acme.svc:2379,https://etcd-2.etcd.master-acme.svc:2379
    certificateLifetime: "8760h0m0s"
    version: v1.34.3
    apiServerImage: registry.k8s.io/kube-apiserver:v1.34.3
    endpoint: https://api.acme.example:6443
    guestKubeconfig: keeper-kubeconfig
    needs:
    - name: admin-kubeconfig
      kubeconfigs:
      - key: kubeconfig
        server: https://api.acme.example:6443
        client:
          signer: cluster
          name: admin
          groups:
          - planewright:admins
    - name: keeper-kubeconfig
      kubeconfigs:
      - key: kubeconfig
        server: https://kube-apiserver-internal:6443
        client:
          signer: cluster
          name: planewright:keeper
          groups:
          - system:masters
    - name: cluster-info
      public: true
      kubeconfigs:
      - key: kubeconfig
        server: https://api.acme.example:6443
    - name: etcd-keys
      trust:
        ca.crt:
        - etcd
      pairs:
      - signer: etcd
        name: etcd
        hosts:
        - localhost
        - "127.0.0.1"
        - etcd-0.etcd.master-acme.svc
        - etcd-1.etcd.master-acme.svc
        - etcd-2.etcd.master-acme.svc
        alsoClient: true
        reloaded: true
        certKey: tls.crt
        privateKey: tls.key
    - name: kube-apiserver-keys
      trust:
        ca.crt:
        - cluster
        front-proxy-ca.crt:
        - front-proxy
      roots:
        encryption.yaml: encryption-config
        token.key: token-signing-key
        token.pub: token-public-key
      pairs:
      - signer: cluster
        name: kube-apiserver-kubelet-client
        certKey: kubelet-client.crt
        privateKey: kubelet-client.key
      - signer: front-proxy
        name: front-proxy-client
        certKey: front-proxy-client.crt
        privateKey: front-proxy-client.key
    - name: kube-apiserver-serving
      pairs:
      - signer: cluster
        name: kube-apiserver
        hosts:
        - api.acme.example
        - kubernetes
        - kubernetes.default
        - kubernetes.default.svc
        - kubernetes.default.svc.cluster.local
        - "10.96.0.1"
        - kube-apiserver
        - kube-apiserver.master-acme.svc
        - kube-apiserver.master-acme.svc.cluster.local
        - kube-apiserver-internal
        - kube-apiserver-internal.master-acme.svc
        - kube-apiserver-internal.master-acme.svc.cluster.local
        - localhost
        - "127.0.0.1"
        certKey: tls.crt
        privateKey: tls.key
      kubeconfigs:
      - key: kubeconfig
        server: https://localhost:6443
        client:
          signer: cluster
          name: system:konnectivity-server
    - name: etcd-client
      trust:
        ca.crt:
        - etcd
      pairs:
      - signer: etcd
        name: etcd-client
        reloaded: true
        certKey: tls.crt
        privateKey: tls.key
    - name: kube-controller-manager-keys
      trust:
        ca.crt:
        - cluster
      signingKeys:
        ca.key: cluster
      roots:
        token.key: token-signing-key
      pairs:
      - signer: cluster
        name: kube-controller-manager
        hosts:
        - localhost
        - "127.0.0.1"
        reloaded: true
        certKey: tls.crt
        privateKey: tls.key
      kubeconfigs:
      - key: kubeconfig
        server: https://kube-apiserver-internal:6443
        client:
          signer: cluster
          name: system:kube-controller-manager
    - name: kube-scheduler-keys
      pairs:
      - signer: cluster
        name: kube-scheduler
        hosts:
        - localhost
        - "127.0.0.1"
        reloaded: true
        certKey: tls.crt
        privateKey: tls.key
      kubeconfigs:
      - key: kubeconfig
        server: https://kube-apiserver-internal:6443
        client:
          signer: cluster
          name: system:kube-scheduler
---
kind: RoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: keeper
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
subjects:
- kind: ServiceAccount
  name: keeper
  namespace: master-acme
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: keeper
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: keeper
  namespace: master-acme
  labels:
    app: keeper
    planewright.io/cluster: acme
spec:
  replicas: 1
  selector:
    matchLabels:
      app: keeper
  template:
    metadata:
      labels:
        app: keeper
    spec:
      containers:
      - name: keeper
        image: localhost/planewright:latest
        command:
        - planewright
        - keeper
        args:
        - --namespace=master-acme
        resources:
          requests:
            cpu: "25m"
            memory: "32Mi"
        livenessProbe:
          httpGet:
            path: /healthz
            port: 8081
            scheme: HTTP
          timeoutSeconds: 15
          periodSeconds: 10
          failureThreshold: 8
        readinessProbe:
          httpGet:
            path: /readyz
            port: 8081
          timeoutSeconds: 5
          periodSeconds: 2
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
      serviceAccountName: keeper
      automountServiceAccountToken: true
      securityContext:
        runAsUser: 65532
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      enableServiceLinks: false
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  revisionHistoryLimit: 2
