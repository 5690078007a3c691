name: openshift-base
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-apiserver
  labels:
    openshift.io/user-monitoring: "false"
spec: {}
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-authentication
  labels:
    openshift.io/user-monitoring: "false"
spec: {}
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-kube-controller-manager
  labels:
    openshift.io/user-monitoring: "false"
spec: {}
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-kube-apiserver
  labels:
    openshift.io/cluster-monitoring: "true"
spec: {}
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-ingress
  labels:
    network.openshift.io/policy-group: ingress
    openshift.io/cluster-monitoring: "true"
spec: {}
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-route-controller-manager
  labels:
    openshift.io/cluster-monitoring: "true"
  annotations:
    openshift.io/node-selector: ""
    workload.openshift.io/allowed: management
spec: {}
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-controller-manager
spec: {}
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-cluster-version
spec: {}
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-etcd
spec: {}
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-etcd-operator
spec: {}
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-kube-scheduler
spec: {}
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-config
  annotations:
    planewright.io/create-only: "true"
    planewright.io/keep: "true"
spec: {}
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-config-managed
  annotations:
    planewright.io/create-only: "true"
    planewright.io/keep: "true"
spec: {}
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-ingress-operator
  annotations:
    planewright.io/create-only: "true"
    planewright.io/keep: "true"
spec: {}
---
kind: CustomResourceDefinition
apiVersion: apiextensions.k8s.io/v1
metadata:
  name: apirequestcounts.apiserver.openshift.io
  annotations:
    planewright.io/create-only: "true"
    planewright.io/keep: "true"
spec:
  group: apiserver.openshift.io
  names:
    kind: APIRequestCount
    listKind: APIRequestCountList
    plural: apirequestcounts
    singular: apirequestcount
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: RemovedInRelease
      type: string
      jsonPath: ".status.removedInRelease"
    - name: RequestsInCurrentHour
      type: integer
      jsonPath: ".status.currentHour.requestCount"
    - name: RequestsInLast24h
      type: integer
      jsonPath: ".status.requestCount"
---
kind: CustomResourceDefinition
apiVersion: apiextensions.k8s.io/v1
metadata:
  name: networks.operator.openshift.io
  annotations:
    planewright.io/create-only: "true"
    planewright.io/keep: "true"
spec:
  group: operator.openshift.io
  names:
    kind: Network
    listKind: NetworkList
    plural: networks
    singular: network
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
---
kind: CustomResourceDefinition
apiVersion: apiextensions.k8s.io/v1
metadata:
  name: etcds.operator.openshift.io
  annotations:
    planewright.io/create-only: "true"
    planewright.io/keep: "true"
spec:
  group: operator.openshift.io
  names:
    kind: Etcd
    listKind: EtcdList
    plural: etcds
    singular: etcd
    categories:
    - coreoperators
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
    subresources:
      status: {}
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:openshift:controller:cluster-csr-approver-controller
rules:
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - certificates.k8s.io
  resources:
  - certificatesigningrequests
- verbs:
  - update
  apiGroups:
  - certificates.k8s.io
  resources:
  - certificatesigningrequests/approval
- verbs:
  - approve
  apiGroups:
  - certificates.k8s.io
  resources:
  - signers
  resourceNames:
  - kubernetes.io/kube-apiserver-client
- verbs:
  - create
  - patch
  - update
  apiGroups:
  - ""
  resources:
  - events
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:openshift:controller:namespace-security-allocation-controller
rules:
- verbs:
  - create
  - get
  - update
  apiGroups:
  - security.openshift.io
  - security.internal.openshift.io
  resources:
  - rangeallocations
- verbs:
  - get
  - list
  - update
  - watch
  - patch
  apiGroups:
  - ""
  resources:
  - namespaces
- verbs:
  - create
  - patch
  - update
  apiGroups:
  - ""
  resources:
  - events
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:openshift:controller:podsecurity-admission-label-syncer-controller
rules:
- verbs:
  - get
  - list
  - update
  - watch
  - patch
  apiGroups:
  - ""
  resources:
  - namespaces
- verbs:
  - create
  - patch
  - update
  apiGroups:
  - ""
  resources:
  - events
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - ""
  resources:
  - serviceaccounts
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - security.openshift.io
  resources:
  - securitycontextconstraints
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - clusterroles
  - clusterrolebindings
  - roles
  - rolebindings
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:openshift:controller:privileged-namespaces-psa-label-syncer
rules:
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - ""
  resources:
  - namespaces
- verbs:
  - patch
  apiGroups:
  - ""
  resources:
  - namespaces
  resourceNames:
  - default
  - kube-system
  - kube-public
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:openshift:openshift-controller-manager:ingress-to-route-controller
rules:
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - ""
  resources:
  - secrets
  - services
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
  - ingressclasses
- verbs:
  - update
  apiGroups:
  - networking.k8s.io
  resources:
  - ingresses/status
- verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
  apiGroups:
  - route.openshift.io
  resources:
  - routes
- verbs:
  - create
  - update
  apiGroups:
  - route.openshift.io
  resources:
  - routes/custom-host
- verbs:
  - create
  - patch
  - update
  apiGroups:
  - ""
  - events.k8s.io
  resources:
  - events
---
kind: Role
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:openshift:openshift-controller-manager:leader-locking-ingress-to-route-controller
  namespace: openshift-route-controller-manager
rules:
- verbs:
  - get
  - create
  - update
  apiGroups:
  - coordination.k8s.io
  resources:
  - leases
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:deployer
rules:
- verbs:
  - delete
  apiGroups:
  - ""
  resources:
  - replicationcontrollers
- verbs:
  - get
  - list
  - patch
  - update
  - watch
  apiGroups:
  - ""
  resources:
  - replicationcontrollers
- verbs:
  - get
  - update
  apiGroups:
  - ""
  resources:
  - replicationcontrollers/scale
- verbs:
  - create
  - get
  - list
  - watch
  apiGroups:
  - ""
  resources:
  - pods
- verbs:
  - get
  apiGroups:
  - ""
  resources:
  - pods/log
- verbs:
  - create
  - list
  apiGroups:
  - ""
  resources:
  - events
- verbs:
  - create
  - update
  apiGroups:
  - ""
  - image.openshift.io
  resources:
  - imagestreamtags
  - imagetags
---
kind: Role
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:openshift:oauth-servercert-trust
  namespace: openshift-config-managed
rules:
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - ""
  resources:
  - configmaps
  resourceNames:
  - oauth-serving-cert
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: openshift-service-ca
  namespace: openshift-controller-manager
  annotations:
    service.beta.openshift.io/inject-cabundle: "true"
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: openshift-install
  namespace: openshift-config
data:
  invoker: ROKS
  version: "4.17.3"
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: cluster-config-v1
  namespace: kube-system
data:
  install-config: |
    apiVersion: v1
    controlPlane:
      replicas: 1
    networking:
      machineCIDR: "10.0.0.0/16"
    platform:
      none: {}
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:openshift:controller:cluster-csr-approver-controller
subjects:
- kind: ServiceAccount
  name: cluster-csr-approver-controller
  namespace: openshift-infra
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:openshift:controller:cluster-csr-approver-controller
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:openshift:controller:namespace-security-allocation-controller
subjects:
- kind: ServiceAccount
  name: namespace-security-allocation-controller
  namespace: openshift-infra
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:openshift:controller:namespace-security-allocation-controller
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:openshift:controller:podsecurity-admission-label-syncer-controller
subjects:
- kind: ServiceAccount
  name: podsecurity-admission-label-syncer-controller
  namespace: openshift-infra
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:openshift:controller:podsecurity-admission-label-syncer-controller
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:openshift:controller:privileged-namespaces-psa-label-syncer
subjects:
- kind: ServiceAccount
  name: privileged-namespaces-psa-label-syncer
  namespace: openshift-infra
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:openshift:controller:privileged-namespaces-psa-label-syncer
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:openshift:openshift-controller-manager:ingress-to-route-controller
subjects:
- kind: ServiceAccount
  name: ingress-to-route-controller
  namespace: openshift-infra
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:openshift:openshift-controller-manager:ingress-to-route-controller
---
kind: RoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:openshift:openshift-controller-manager:leader-locking-ingress-to-route-controller
  namespace: openshift-route-controller-manager
subjects:
- kind: ServiceAccount
  name: ingress-to-route-controller
  namespace: openshift-infra
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: system:openshift:openshift-controller-manager:leader-locking-ingress-to-route-controller
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:deployer
subjects:
- kind: ServiceAccount
  name: default-rolebindings-controller
  namespace: openshift-infra
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:deployer
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: create-csrs-for-bootstrapping
subjects:
- kind: Group
  apiGroup: rbac.authorization.k8s.io
  name: system:bootstrappers
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:node-bootstrapper
---
kind: RoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:openshift:oauth-servercert-trust
  namespace: openshift-config-managed
subjects:
- kind: Group
  apiGroup: rbac.authorization.k8s.io
  name: system:authenticated
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: system:openshift:oauth-servercert-trust
