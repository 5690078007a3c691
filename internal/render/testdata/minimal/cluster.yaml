---
kind: Namespace
apiVersion: v1
metadata:
  name: master-acme
  labels:
    planewright.io/cluster: acme
    pod-security.kubernetes.io/enforce: restricted
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
    planewright.io/keep: "true"
spec: {}
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: fixed-settings
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
    planewright.io/keep: "true"
immutable: true
data:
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
---
kind: NetworkPolicy
apiVersion: networking.k8s.io/v1
metadata:
  name: same-namespace
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
spec:
  podSelector: {}
  ingress:
  - from:
    - podSelector: {}
  policyTypes:
  - Ingress
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: guest.index
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
data:
  index.yaml: |
    format: 1
    fixedSettings: DIGEST_176f5fe412fdfcd6
    bundles:
    - name: access
      loads:
      - carriers:
        - name: guest-access
          digest: "6a67a94b668f4d19fd646a5176f0d73cd4bdd8bc0b08ee0c5b01416cfe71882d"
    - name: bootstrap
      fills:
      - object:
          apiVersion: v1
          kind: ConfigMap
          namespace: kube-public
          name: cluster-info
        path:
        - data
        - kubeconfig
        from:
          configMap: cluster-info
          key: kubeconfig
      loads:
      - carriers:
        - name: guest-bootstrap-access
          digest: "1f51b2f4cb1ec8a75143d690d94c750765983b414f38324374e4ad1d483a4499"
      - carriers:
        - name: guest-bootstrap
          digest: "054e95e25c5baeaacd4801c26f5df5b094489baeec140d780ace9a938a3bc553"
    - name: api-endpoints
      fills:
      - object:
          apiVersion: discovery.k8s.io/v1
          kind: EndpointSlice
          namespace: default
          name: kubernetes
        path:
        - endpoints
        - "0"
        - addresses
        - "0"
        from:
          host: api.acme.example
      loads:
      - carriers:
        - name: guest-api-endpoints
          digest: "2d1021e91b37b19126f9b9dee75199a4ee1665c06a2556a6a35ee984ed14ae6b"
    - name: konnectivity
      loads:
      - carriers:
        - name: guest-konnectivity-access
          digest: f67f01c1ede8fa0da27f9b8ebc3580ecbea8874d6f324d6cbf71b71b40a91da2
      - carriers:
        - name: guest-konnectivity
          digest: adbb5c18258685e6b7e1f001b0deef411db608014922813abce4aa29492c02d2
    - name: kube-proxy
      afterVersion: v1.34.3
      loads:
      - carriers:
        - name: guest-kube-proxy-access
          digest: bb5625f75c82e018d06682c4e162aa61f525ffbb44fde9a427f555617b19ac37
      - carriers:
        - name: guest-kube-proxy
          digest: "71640b8f6368409b0875af60971d71720828b7c88e97e383422c1e8eb40ef6e0"
    - name: coredns
      loads:
      - carriers:
        - name: guest-coredns-access
          digest: "6090e26d0d025eec8adc1083aed956db7a77ab26dce24c74ca5f9c78066ddb4d"
      - carriers:
        - name: guest-coredns
          digest: "8523d801b963b8e23206fea004bbe04fca366892a6fd4a439d74d576ac1d470a"
