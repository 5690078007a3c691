---
kind: ServiceAccount
apiVersion: v1
metadata:
  name: keeper
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
---
kind: Role
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: keeper
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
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
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
data:
  config.yaml: |
    format: 1
    id: "43e2"
    fixed:
      DIGEST_dda4f74e90477072: "true"
      DISTRIBUTION: OpenShift
      DNS_DOMAIN: cluster.local
      ENCRYPTION: kms
      FORMAT: "1"
      PKI: Managed
      SERVICE_CIDRS: "172.21.0.0/16"
      STORE_PEERS: etcd-0=https://etcd-0.etcd.master-43e2.svc:2380,etcd-1=https://etcd-1.etcd.master-43e2.svc:2380,etcd-2=https://etcd-2.etcd.master-43e2.svc:2380
      STORE_PREFIX: /registry
      STORE_SERVERS: https://etcd-0.etcd.master-43e2.svc:2379,https://etcd-1.etcd.master-43e2.svc:2379,https://etcd-2.etcd.master-43e2.svc:2379
    certificateLifetime: "8760h0m0s"
    version: "4.17.3"
    apiServerImage: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:029cd6a86c88c7c4b6f012a777641c3b8a13ff141c846c366159721ff3214937
    endpoint: https://api.acme.example:31451
    guestKubeconfig: service-network-admin-kubeconfig
    needs:
    - name: cluster-secrets
      generated:
        browser-client-secret: token
        cluster-uuid: uuid
        registry-http-secret: token
    - name: admin-kubeconfig
      kubeconfigs:
      - key: kubeconfig
        server: https://api.acme.example:31451
        client:
          signer: cluster
          name: admin
          groups:
          - planewright:admins
    - name: aggregated-api-ca
      public: true
      trust:
        ca.crt:
        - service
        - cluster
    - name: konnectivity-node-agent
      pairs:
      - signer: tunnel
        name: konnectivity-node-agent
        certKey: tls.crt
        privateKey: tls.key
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
        - etcd-0.etcd.master-43e2.svc
        - etcd-1.etcd.master-43e2.svc
        - etcd-2.etcd.master-43e2.svc
        alsoClient: true
        reloaded: true
        certKey: tls.crt
        privateKey: tls.key
    - name: kube-apiserver
      trust:
        ca.crt:
        - tunnel
      roots:
        service-account.key: token-signing-key
      pairs:
      - signer: cluster
        name: kube-apiserver
        hosts:
        - api.acme.example
        - "192.0.2.10"
        - kubernetes
        - kubernetes.default
        - kubernetes.default.svc
        - kubernetes.default.svc.cluster.local
        - "172.21.0.1"
        - kube-apiserver
        - kube-apiserver.master-43e2.svc
        - kube-apiserver.master-43e2.svc.cluster.local
        - kube-apiserver-internal
        - kube-apiserver-internal.master-43e2.svc
        - kube-apiserver-internal.master-43e2.svc.cluster.local
        - localhost
        - "127.0.0.1"
        - openshift
        - openshift.default
        - openshift.default.svc
        - openshift.default.svc.cluster.local
        reloaded: true
        certKey: server.crt
        privateKey: server.key
      - signer: cluster
        name: system:kube-apiserver
        certKey: kubelet-client.crt
        privateKey: kubelet-client.key
      - signer: front-proxy
        name: system:openshift-aggregator
        certKey: proxy-client.crt
        privateKey: proxy-client.key
      - signer: tunnel
        name: konnectivity-client
        certKey: konnectivity-client.crt
        privateKey: konnectivity-client.key
    - name: kube-apiserver
      public: true
      trust:
        aggregator-client-ca.crt:
        - front-proxy
        kubelet-client-ca.crt:
        - cluster
        serving-ca.crt:
        - cluster
      roots:
        service-account.pub: token-public-key
    - name: kube-apiserver-authentication-token-webhook-config
      kubeconfigs:
      - key: kubeconfig
        server: https://openshift-oauth-apiserver.master-43e2.svc:443/apis/oauth.openshift.io/v1/tokenreviews
        client:
          signer: cluster
          name: system:serviceaccount:openshift-oauth-apiserver:openshift-authenticator
    - name: localhost-admin-kubeconfig
      kubeconfigs:
      - key: kubeconfig
        server: https://localhost:6443
        client:
          signer: cluster
          name: system:admin
          groups:
          - system:masters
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
    - name: service-network-admin-kubeconfig
      kubeconfigs:
      - key: kubeconfig
        server: https://kube-apiserver-internal:6443
        client:
          signer: cluster
          name: system:admin
          groups:
          - system:masters
    - name: portieris-certs
      pairs:
      - signer: service
        name: portieris
        hosts:
        - localhost
        - "127.0.0.1"
        certKey: tls.crt
        privateKey: tls.key
    - name: konnectivity-ca-bundle
      public: true
      trust:
        ca.crt:
        - tunnel
    - name: konnectivity-server
      pairs:
      - signer: tunnel
        name: konnectivity-server
        hosts:
        - konnectivity-server-local
        - konnectivity-server-local.master-43e2.svc
        - konnectivity-server-local.master-43e2.svc.cluster.local
        certKey: tls.crt
        privateKey: tls.key
    - name: konnectivity-cluster
      pairs:
      - signer: tunnel
        name: konnectivity-cluster
        hosts:
        - konnectivity-server
        - konnectivity-server.master-43e2.svc
        - konnectivity-server.master-43e2.svc.cluster.local
        - api.acme.example
        certKey: tls.crt
        privateKey: tls.key
    - name: kube-controller-manager
      public: true
      trust:
        root-ca.crt:
        - cluster
        service-ca.crt:
        - cluster
      seeded:
      - service-ca.crt
    - name: kube-controller-manager
      trust:
        cluster-signer.crt:
        - cluster
      signingKeys:
        cluster-signer.key: cluster
      roots:
        service-account.key: token-signing-key
      kubeconfigs:
      - key: kubeconfig
        server: https://kube-apiserver-internal:6443
        client:
          signer: cluster
          name: system:kube-controller-manager
    - name: openshift-apiserver
      pairs:
      - signer: service
        name: openshift-apiserver
        hosts:
        - openshift-apiserver
        - openshift-apiserver.master-43e2.svc
        - openshift-apiserver.master-43e2.svc.cluster.local
        - openshift-apiserver.default.svc
        certKey: server.crt
        privateKey: server.key
      kubeconfigs:
      - key: kubeconfig
        server: https://kube-apiserver-internal:6443
        client:
          signer: cluster
          name: system:admin
          groups:
          - system:masters
    - name: openshift-apiserver
      public: true
      trust:
        aggregator-client-ca.crt:
        - front-proxy
        serving-ca.crt:
        - cluster
    - name: konnectivity-client
      pairs:
      - signer: tunnel
        name: konnectivity-client
        certKey: tls.crt
        privateKey: tls.key
    - name: openshift-oauth-apiserver
      pairs:
      - signer: cluster
        name: openshift-oauth-apiserver
        hosts:
        - openshift-oauth-apiserver
        - openshift-oauth-apiserver.master-43e2.svc
        - openshift-oauth-apiserver.master-43e2.svc.cluster.local
        - openshift-oauth-apiserver.default.svc
        certKey: server.crt
        privateKey: server.key
      kubeconfigs:
      - key: kubeconfig
        server: https://kube-apiserver-internal:6443
        client:
          signer: cluster
          name: system:admin
          groups:
          - system:masters
    - name: oauth-openshift
      pairs:
      - signer: cluster
        name: oauth-openshift
        hosts:
        - oauth-openshift
        - oauth-openshift.master-43e2.svc
        - oauth-openshift.master-43e2.svc.cluster.local
        - api.acme.example
        certKey: server.crt
        privateKey: server.key
      kubeconfigs:
      - key: kubeconfig
        server: https://kube-apiserver-internal:6443
        client:
          signer: cluster
          name: system:admin
          groups:
          - system:masters
    - name: oauth-openshift-sessionsecret
      generated:
        v4-0-config-system-session: session-secrets
    - name: oauth-openshift
      public: true
      trust:
        ca.crt:
        - cluster
    - name: openshift-controller-manager
      pairs:
      - signer: cluster
        name: openshift-controller-manager
        hosts:
        - localhost
        - "127.0.0.1"
        certKey: server.crt
        privateKey: server.key
      kubeconfigs:
      - key: kubeconfig
        server: https://kube-apiserver-internal:6443
        client:
          signer: cluster
          name: system:admin
          groups:
          - system:masters
    - name: openshift-controller-manager
      public: true
      trust:
        serving-ca.crt:
        - cluster
    - name: route-controller-manager
      pairs:
      - signer: cluster
        name: route-controller-manager
        hosts:
        - localhost
        - "127.0.0.1"
        certKey: server.crt
        privateKey: server.key
      kubeconfigs:
      - key: kubeconfig
        server: https://kube-apiserver-internal:6443
        client:
          signer: cluster
          name: system:admin
          groups:
          - system:masters
    - name: route-controller-manager
      public: true
      trust:
        serving-ca.crt:
        - cluster
    - name: cluster-version-operator
      pairs:
      - signer: cluster
        name: cluster-version-operator
        hosts:
        - localhost
        - "127.0.0.1"
        certKey: server.crt
        privateKey: server.key
    - name: cluster-version-operator
      public: true
      trust:
        initial-ca.crt:
        - cluster
    - name: control-plane-operator
      public: true
      trust:
        initial-ca.crt:
        - cluster
    - name: konnectivity-agent
      pairs:
      - signer: tunnel
        name: konnectivity-agent
        certKey: tls.crt
        privateKey: tls.key
---
kind: RoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: keeper
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
subjects:
- kind: ServiceAccount
  name: keeper
  namespace: master-43e2
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: keeper
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: keeper
  namespace: master-43e2
  labels:
    app: keeper
    planewright.io/cluster: "43e2"
spec:
  replicas: 1
  selector:
    matchLabels:
      app: keeper
  template:
    metadata:
      labels:
        app: keeper
        clusterID: "43e2"
      annotations:
        openshift.io/restartedAt: "2027-01-04T10:00:00Z"
    spec:
      containers:
      - name: keeper
        image: localhost/planewright:latest
        command:
        - planewright
        - keeper
        args:
        - --namespace=master-43e2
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
      imagePullSecrets:
      - name: pull-secret
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference:
              matchExpressions:
              - key: dedicated
                operator: In
                values:
                - master-43e2
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              labelSelector:
                matchExpressions:
                - key: clusterID
                  operator: In
                  values:
                  - "43e2"
              topologyKey: kubernetes.io/hostname
      tolerations:
      - key: dedicated
        operator: Equal
        value: master-43e2
        effect: NoSchedule
      - key: multi-az-worker
        operator: Equal
        value: "true"
        effect: NoSchedule
      enableServiceLinks: false
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  revisionHistoryLimit: 2
