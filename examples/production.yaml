# Most of what a Kubernetes spec can say.
kubernetes:
  version: v1.34.3
  oidc:
    issuerURL: https://login.acme.example
    clientID: kubernetes
    usernameClaim: email
    groupsClaim: groups
endpoint:
  host: api.acme.example
  port: 443
  konnectivityPort: 8132
  address: 198.51.100.7
  extraSANs: [api.internal.acme.example]
  sourceRanges: [203.0.113.0/24]
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-type: nlb
network:
  serviceCIDRs: [10.95.0.0/16, "fd00:10:95::/112"]
  podCIDRs: [10.128.0.0/14, "fd00:10:128::/48"]
replicas: 3
etcd:
  storage: {size: 16Gi, className: fast}
placement:
  priorityClassName: hosted-control-plane
  nodeSelector: {pool: control-planes}
  dedicated: true
restartDate: "2027-01-04T10:00:00Z"
images:
  pullSecrets: [mirror-credentials]
  mirrors:
  - {source: registry.k8s.io, mirror: "mirror.example:5000/k8s"}
components:
  kube-apiserver:
    resources:
      requests: {cpu: "1", memory: 2Gi}
      limits: {memory: 8Gi}
    extraArgs: [--max-requests-inflight=800]
  kube-scheduler:
    replicas: 2
  kube-controller-manager:
    replicas: 2
    podPatch:
      metadata:
        annotations: {acme.example/team: platform}
metrics:
  push: true
deletionProtection: true
