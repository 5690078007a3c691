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
  DIGEST_0f0c9545499e76f0: "true"
  DISTRIBUTION: Kubernetes
  DNS_DOMAIN: cluster.local
  ENCRYPTION: keeper
  FORMAT: "1"
  PKI: Managed
  SERVICE_CIDRS: "10.95.0.0/16,fd00:10:95::/112"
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
    fixedSettings: DIGEST_0f0c9545499e76f0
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
          digest: defea947a2ced05da45d4acb70b31067915ece105ed5fd89a77bae38d4d44d4d
    - name: api-endpoints
      loads:
      - carriers:
        - name: guest-api-endpoints
          digest: d7beb67c01fcd09e6bf7376ba5d64ab155f35fab4106e5f61253dbb7f75e7adb
    - name: konnectivity
      loads:
      - carriers:
        - name: guest-konnectivity-access
          digest: f67f01c1ede8fa0da27f9b8ebc3580ecbea8874d6f324d6cbf71b71b40a91da2
      - carriers:
        - name: guest-konnectivity
          digest: c837472902f4d78daeb4d82d8e3836aa564c4aed5a741f2006316fdfdd0d23a3
    - name: kube-proxy
      afterVersion: v1.34.3
      loads:
      - carriers:
        - name: guest-kube-proxy-access
          digest: bb5625f75c82e018d06682c4e162aa61f525ffbb44fde9a427f555617b19ac37
      - carriers:
        - name: guest-kube-proxy
          digest: "5f7519993bd0fda4e5a64222a47f3143b29848aea219e8200db41b11352cffa2"
    - name: coredns
      loads:
      - carriers:
        - name: guest-coredns-access
          digest: "6090e26d0d025eec8adc1083aed956db7a77ab26dce24c74ca5f9c78066ddb4d"
      - carriers:
        - name: guest-coredns
          digest: "744db15471dfb6f8503409d2709952c07cc42de2679a8d21f008752fc338b6d8"
    - name: push-gateway
      loads:
      - carriers:
        - name: guest-push-gateway
          digest: a5f8f4d8fb072ccb2682c6b20b96a80ce6cdc666235bdddd9b26215c5a592def
