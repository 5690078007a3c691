---
kind: Namespace
apiVersion: v1
metadata:
  name: master-43e2
  labels:
    planewright.io/cluster: "43e2"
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
  name: user-manifest-cluster-infrastructure-02-config
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
data:
  data: |
    kind: Infrastructure
    apiVersion: config.openshift.io/v1
    metadata:
      name: cluster
      annotations:
        planewright.io/keep: "true"
    spec:
      platformSpec:
        type: IBMCloud
    status:
      apiServerInternalURI: https://api.acme.example:31451
      apiServerURL: https://api.acme.example:31451
      etcdDiscoveryDomain: acme.example
      infrastructureName: kubernetes
      controlPlaneTopology: External
      infrastructureTopology: HighlyAvailable
      platform: IBMCloud
      platformStatus:
        type: IBMCloud
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: fixed-settings
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
    planewright.io/keep: "true"
immutable: true
data:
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
---
kind: NetworkPolicy
apiVersion: networking.k8s.io/v1
metadata:
  name: same-namespace
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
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
  name: apiserver-default-audit-cm
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
data:
  policy.yaml: |
    apiVersion: audit.k8s.io/v1
    kind: Policy
    omitStages:
    - RequestReceived
    rules:
    - level: None
      resources:
      - group: ""
        resources:
        - events
    - level: None
      resources:
      - group: oauth.openshift.io
        resources:
        - oauthaccesstokens
        - oauthauthorizetokens
    - level: None
      nonResourceURLs:
      - /api*
      - /version
      - /healthz
      - /readyz
      userGroups:
      - system:authenticated
      - system:unauthenticated
    - level: Metadata
      omitStages:
      - RequestReceived
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: cluster-featuregate
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
data:
  cluster-featuregate.yaml: |
    apiVersion: config.openshift.io/v1
    kind: FeatureGate
    metadata:
      name: cluster
    spec:
      customNoUpgrade:
        enabled:
        - RotateKubeletServerCertificate
        - BuildCSIVolumes
        disabled:
        - OpenShiftPodSecurityAdmission
      featureSet: CustomNoUpgrade
---
kind: Service
apiVersion: v1
metadata:
  name: konnectivity-server
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  ports:
  - protocol: TCP
    port: 8091
    targetPort: 8091
    nodePort: 32321
  selector:
    app: kube-apiserver
  type: NodePort
---
kind: Service
apiVersion: v1
metadata:
  name: konnectivity-server-local
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  ports:
  - protocol: TCP
    port: 8090
    targetPort: 8090
  selector:
    app: kube-apiserver
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: guest.index
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
data:
  index.yaml: |
    format: 1
    fixedSettings: DIGEST_dda4f74e90477072
    bundles:
    - name: access
      loads:
      - carriers:
        - name: guest-access
          digest: "6a67a94b668f4d19fd646a5176f0d73cd4bdd8bc0b08ee0c5b01416cfe71882d"
    - name: api-endpoints
      loads:
      - carriers:
        - name: guest-api-endpoints
          digest: "1e8416b5fd48e86788c9f67b70c4228ce69fc13aaddb4f2eb01c780da64a81c3"
    - name: kubelet-access
      loads:
      - carriers:
        - name: guest-kubelet-access
          digest: "56ca42b71e49fcac4ed2bf37cf60d2abfdf80f808a6473e38abf985b0ca72c1a"
    - name: push-gateway
      loads:
      - carriers:
        - name: guest-push-gateway
          digest: df8bf271ab03a74bc5d7216cc5b5119009bf10ad9baf7fce514411c3f54b882c
    - name: openshift-base
      loads:
      - carriers:
        - name: guest-openshift-base-common
          digest: a408fbf03cd03423edf44e7e71848dcffa5d4908156bf390ca16d2ec4ec647ec
      - carriers:
        - name: guest-openshift-base
          digest: cbceea308fc0415c2e7a3f04a48a72e6a4ca5902b5ad9fd182f0ad351218a1e8
    - name: openshift-configuration
      requires:
      - dnses.config.openshift.io
      - infrastructures.config.openshift.io
      - ingresses.config.openshift.io
      - networks.config.openshift.io
      - proxies.config.openshift.io
      loads:
      - carriers:
        - name: guest-openshift-configuration
          digest: "62469b49bc522137056dd95b2a43a228a6bfd879e79dbe0fef371b5474e50d3f"
    - name: openshift-cluster-version
      requires:
      - clusterversions.config.openshift.io
      fills:
      - object:
          apiVersion: config.openshift.io/v1
          kind: ClusterVersion
          name: version
        path:
        - spec
        - clusterID
        from:
          secret: cluster-secrets
          key: cluster-uuid
        keepLive: true
      loads:
      - carriers:
        - name: guest-openshift-cluster-version
          digest: d4a615c31436a0379bc8b8df34a7b972df5a9f61c4f3b8d1a39bbb5a73b59cab
    - name: openshift-apis
      fills:
      - object:
          apiVersion: v1
          kind: Endpoints
          namespace: default
          name: openshift-apiserver
        path:
        - subsets
        - "0"
        - addresses
        - "0"
        - ip
        from:
          service: openshift-apiserver
      - object:
          apiVersion: apiregistration.k8s.io/v1
          kind: APIService
          name: v1.apps.openshift.io
        path:
        - spec
        - caBundle
        from:
          configMap: aggregated-api-ca
          key: ca.crt
        base64: true
      - object:
          apiVersion: apiregistration.k8s.io/v1
          kind: APIService
          name: v1.authorization.openshift.io
        path:
        - spec
        - caBundle
        from:
          configMap: aggregated-api-ca
          key: ca.crt
        base64: true
      - object:
          apiVersion: apiregistration.k8s.io/v1
          kind: APIService
          name: v1.build.openshift.io
        path:
        - spec
        - caBundle
        from:
          configMap: aggregated-api-ca
          key: ca.crt
        base64: true
      - object:
          apiVersion: apiregistration.k8s.io/v1
          kind: APIService
          name: v1.image.openshift.io
        path:
        - spec
        - caBundle
        from:
          configMap: aggregated-api-ca
          key: ca.crt
        base64: true
      - object:
          apiVersion: apiregistration.k8s.io/v1
          kind: APIService
          name: v1.project.openshift.io
        path:
        - spec
        - caBundle
        from:
          configMap: aggregated-api-ca
          key: ca.crt
        base64: true
      - object:
          apiVersion: apiregistration.k8s.io/v1
          kind: APIService
          name: v1.quota.openshift.io
        path:
        - spec
        - caBundle
        from:
          configMap: aggregated-api-ca
          key: ca.crt
        base64: true
      - object:
          apiVersion: apiregistration.k8s.io/v1
          kind: APIService
          name: v1.route.openshift.io
        path:
        - spec
        - caBundle
        from:
          configMap: aggregated-api-ca
          key: ca.crt
        base64: true
      - object:
          apiVersion: apiregistration.k8s.io/v1
          kind: APIService
          name: v1.security.openshift.io
        path:
        - spec
        - caBundle
        from:
          configMap: aggregated-api-ca
          key: ca.crt
        base64: true
      - object:
          apiVersion: apiregistration.k8s.io/v1
          kind: APIService
          name: v1.template.openshift.io
        path:
        - spec
        - caBundle
        from:
          configMap: aggregated-api-ca
          key: ca.crt
        base64: true
      - object:
          apiVersion: v1
          kind: Endpoints
          namespace: default
          name: openshift-oauth-apiserver
        path:
        - subsets
        - "0"
        - addresses
        - "0"
        - ip
        from:
          service: openshift-oauth-apiserver
      - object:
          apiVersion: apiregistration.k8s.io/v1
          kind: APIService
          name: v1.oauth.openshift.io
        path:
        - spec
        - caBundle
        from:
          configMap: aggregated-api-ca
          key: ca.crt
        base64: true
      - object:
          apiVersion: apiregistration.k8s.io/v1
          kind: APIService
          name: v1.user.openshift.io
        path:
        - spec
        - caBundle
        from:
          configMap: aggregated-api-ca
          key: ca.crt
        base64: true
      loads:
      - carriers:
        - name: guest-openshift-apis
          digest: c0e93be45c4b9ff4c9fb53d70be79601f1150f3d95b3da18de47d1a37add8cb4
    - name: openshift-router
      requires:
      - ingresscontrollers.operator.openshift.io
      after:
      - openshift-base
      loads:
      - carriers:
        - name: guest-openshift-router
          digest: "67b0a355ad2004eaf234aa4b3c9d26bf42d031595758a6f825a89194cd138e49"
    - name: openshift-alerts
      requires:
      - prometheusrules.monitoring.coreos.com
      after:
      - openshift-base
      loads:
      - carriers:
        - name: guest-openshift-alerts
          digest: "50daf3775436a267432cbf3782b5cf4c693b24510564199822795b87723711af"
    - name: openshift-oauth-clients
      requires:
      - oauthclients.oauth.openshift.io
      fills:
      - object:
          apiVersion: oauth.openshift.io/v1
          kind: OAuthClient
          name: openshift-browser-client
        path:
        - secret
        from:
          secret: cluster-secrets
          key: browser-client-secret
        keepLive: true
      loads:
      - carriers:
        - name: guest-openshift-oauth-clients
          digest: "435a6ba953ca129926ce04fa2d77779ee56db8e3ebb1d113060a572b4548bc8d"
    - name: openshift-oauth-trust
      after:
      - openshift-base
      fills:
      - object:
          apiVersion: v1
          kind: ConfigMap
          namespace: openshift-config-managed
          name: oauth-serving-cert
        path:
        - data
        - ca-bundle.crt
        from:
          configMap: oauth-openshift
          key: ca.crt
      loads:
      - carriers:
        - name: guest-openshift-oauth-trust
          digest: ae9ae42377680b967163cdea76ab6ac14c5190e095e435ca7621fbee2170b5ab
    - name: openshift-image-registry
      requires:
      - configs.imageregistry.operator.openshift.io
      fills:
      - object:
          apiVersion: imageregistry.operator.openshift.io/v1
          kind: Config
          name: cluster
        path:
        - spec
        - httpSecret
        from:
          secret: cluster-secrets
          key: registry-http-secret
        keepLive: true
      loads:
      - carriers:
        - name: guest-openshift-image-registry
          digest: "6fc35022dad1ec02f65981e30fcb88e90e7f243977a00f557912a10c5ab02e55"
    - name: openshift-konnectivity
      fills:
      - object:
          apiVersion: v1
          kind: Secret
          namespace: kube-system
          name: konnectivity-agent
        path:
        - data
        - tls.crt
        from:
          secret: konnectivity-node-agent
          key: tls.crt
        base64: true
      - object:
          apiVersion: v1
          kind: Secret
          namespace: kube-system
          name: konnectivity-agent
        path:
        - data
        - tls.key
        from:
          secret: konnectivity-node-agent
          key: tls.key
        base64: true
      - object:
          apiVersion: v1
          kind: ConfigMap
          namespace: kube-system
          name: konnectivity-ca-bundle
        path:
        - data
        - ca.crt
        from:
          configMap: konnectivity-ca-bundle
          key: ca.crt
      - object:
          apiVersion: apps/v1
          kind: DaemonSet
          namespace: kube-system
          name: konnectivity-agent
        path:
        - spec
        - template
        - metadata
        - annotations
        - planewright.io/keys
        from:
          secret: konnectivity-node-agent
          key: tls.crt
      loads:
      - carriers:
        - name: guest-openshift-konnectivity
          digest: aae53bd324d482e17e9f0761d087a304fa5e44f62a20f9ef0c84c23eea5e0bb6
      - secret: true
        carriers:
        - name: guest-openshift-konnectivity
          digest: "32c717749ee3c9d2aeb1dc21e407d8c4157c305b48a63e38ee41182c4f36fcb7"
    - name: openshift-metrics-server
      after:
      - push-gateway
      loads:
      - carriers:
        - name: guest-openshift-metrics-server-common
          digest: "855d0550e0947da118470bc8d62af2dce6bb5d49f25f0e47627305e5b0bead0f"
      - carriers:
        - name: guest-openshift-metrics-server
          digest: e09fdad753623a01fc72b05cdec8ac016a08be656ffe35fc706c87a9db523cb4
    - name: openshift-scraping
      requires:
      - servicemonitors.monitoring.coreos.com
      after:
      - push-gateway
      loads:
      - carriers:
        - name: guest-openshift-scraping
          digest: "4b73297c1460ca891b663626c7b871404b0590cdd188954bcb2f71545d0296d7"
      - carriers:
        - name: guest-openshift-scraping-gateway
          digest: e722d68c1476ebd24f0bce092b4ebc371c81db9d33e545f9ce97db578cfddfeb
      - carriers:
        - name: guest-openshift-scraping-server
          digest: "944d5eda9d21798e046bacdf84bd052b5b75fd62b8239feaec36b37e0385e1bf"
