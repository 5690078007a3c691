name: addon-cluster-api-provider-aws
requires:
- clusters.cluster.x-k8s.io
- machines.cluster.x-k8s.io
fills:
- object:
    apiVersion: v1
    kind: Secret
    namespace: capa-system
    name: capa-webhook-service-cert
  path:
  - data
  - ca.crt
  from:
    secret: addon.capa-system.capa-webhook-service-cert
    key: ca.crt
  base64: true
- object:
    apiVersion: v1
    kind: Secret
    namespace: capa-system
    name: capa-webhook-service-cert
  path:
  - data
  - tls.crt
  from:
    secret: addon.capa-system.capa-webhook-service-cert
    key: tls.crt
  base64: true
- object:
    apiVersion: v1
    kind: Secret
    namespace: capa-system
    name: capa-webhook-service-cert
  path:
  - data
  - tls.key
  from:
    secret: addon.capa-system.capa-webhook-service-cert
    key: tls.key
  base64: true
- object:
    apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    name: capa-mutating-webhook-configuration
  path:
  - webhooks
  - "*"
  - clientConfig
  - caBundle
  from:
    secret: addon.capa-system.capa-webhook-service-cert
    key: ca.crt
  base64: true
- object:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    name: capa-validating-webhook-configuration
  path:
  - webhooks
  - "*"
  - clientConfig
  - caBundle
  from:
    secret: addon.capa-system.capa-webhook-service-cert
    key: ca.crt
  base64: true
---
kind: Namespace
apiVersion: v1
metadata:
  name: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
spec: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta1
    clusterctl.cluster.x-k8s.io/move-hierarchy: ""
  name: awsclustercontrolleridentities.infrastructure.cluster.x-k8s.io
spec:
  conversion:
    strategy: None
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AWSClusterControllerIdentity
    listKind: AWSClusterControllerIdentityList
    plural: awsclustercontrolleridentities
    shortNames:
    - awsci
    singular: awsclustercontrolleridentity
  scope: Cluster
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta1
    clusterctl.cluster.x-k8s.io/move-hierarchy: ""
  name: awsclusterroleidentities.infrastructure.cluster.x-k8s.io
spec:
  conversion:
    strategy: None
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AWSClusterRoleIdentity
    listKind: AWSClusterRoleIdentityList
    plural: awsclusterroleidentities
    shortNames:
    - awsri
    singular: awsclusterroleidentity
  scope: Cluster
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta1
    clusterctl.cluster.x-k8s.io/move-hierarchy: ""
  name: awsclusterstaticidentities.infrastructure.cluster.x-k8s.io
spec:
  conversion:
    strategy: None
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AWSClusterStaticIdentity
    listKind: AWSClusterStaticIdentityList
    plural: awsclusterstaticidentities
    shortNames:
    - awssi
    singular: awsclusterstaticidentity
  scope: Cluster
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta1
  name: awsclusters.infrastructure.cluster.x-k8s.io
spec:
  conversion:
    strategy: None
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AWSCluster
    listKind: AWSClusterList
    plural: awsclusters
    shortNames:
    - awsc
    singular: awscluster
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              controlPlaneLoadBalancer:
                properties:
                  scheme:
                    default: internet-facing
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              network:
                properties:
                  vpc:
                    properties:
                      availabilityZoneSelection:
                        default: Ordered
                        type: string
                      availabilityZoneUsageLimit:
                        default: 3
                        type: integer
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            properties:
              ready:
                default: false
                type: boolean
            type: object
            x-kubernetes-preserve-unknown-fields: true
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta1
  name: awsclustertemplates.infrastructure.cluster.x-k8s.io
spec:
  conversion:
    strategy: None
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AWSClusterTemplate
    listKind: AWSClusterTemplateList
    plural: awsclustertemplates
    shortNames:
    - awsct
    singular: awsclustertemplate
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              template:
                properties:
                  spec:
                    properties:
                      controlPlaneLoadBalancer:
                        properties:
                          scheme:
                            default: internet-facing
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      network:
                        properties:
                          vpc:
                            properties:
                              availabilityZoneSelection:
                                default: Ordered
                                type: string
                              availabilityZoneUsageLimit:
                                default: 3
                                type: integer
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
            type: object
            x-kubernetes-preserve-unknown-fields: true
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta1
  name: awsfargateprofiles.infrastructure.cluster.x-k8s.io
spec:
  conversion:
    strategy: None
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AWSFargateProfile
    listKind: AWSFargateProfileList
    plural: awsfargateprofiles
    shortNames:
    - awsfp
    singular: awsfargateprofile
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        properties:
          status:
            properties:
              ready:
                default: false
                type: boolean
            type: object
            x-kubernetes-preserve-unknown-fields: true
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta1
  name: awsmachines.infrastructure.cluster.x-k8s.io
spec:
  conversion:
    strategy: None
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AWSMachine
    listKind: AWSMachineList
    plural: awsmachines
    shortNames:
    - awsm
    singular: awsmachine
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              ignition:
                properties:
                  version:
                    default: "2.3"
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
            type: object
            x-kubernetes-preserve-unknown-fields: true
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta1
  name: awsmachinetemplates.infrastructure.cluster.x-k8s.io
spec:
  conversion:
    strategy: None
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AWSMachineTemplate
    listKind: AWSMachineTemplateList
    plural: awsmachinetemplates
    shortNames:
    - awsmt
    singular: awsmachinetemplate
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              template:
                properties:
                  spec:
                    properties:
                      ignition:
                        properties:
                          version:
                            default: "2.3"
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
            type: object
            x-kubernetes-preserve-unknown-fields: true
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta1
  name: awsmachinepools.infrastructure.cluster.x-k8s.io
spec:
  conversion:
    strategy: None
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AWSMachinePool
    listKind: AWSMachinePoolList
    plural: awsmachinepools
    shortNames:
    - awsmp
    singular: awsmachinepool
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              maxSize:
                default: 1
                type: integer
              minSize:
                default: 1
                type: integer
              mixedInstancesPolicy:
                properties:
                  instancesDistribution:
                    properties:
                      onDemandAllocationStrategy:
                        default: prioritized
                        type: string
                      onDemandBaseCapacity:
                        default: 0
                        type: integer
                      onDemandPercentageAboveBaseCapacity:
                        default: 100
                        type: integer
                      spotAllocationStrategy:
                        default: lowest-price
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
            type: object
            x-kubernetes-preserve-unknown-fields: true
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta1
  name: awsmanagedmachinepools.infrastructure.cluster.x-k8s.io
spec:
  conversion:
    strategy: None
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AWSManagedMachinePool
    listKind: AWSManagedMachinePoolList
    plural: awsmanagedmachinepools
    shortNames:
    - awsmmp
    singular: awsmanagedmachinepool
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              amiType:
                default: AL2_x86_64
                type: string
              capacityType:
                default: onDemand
                type: string
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            properties:
              ready:
                default: false
                type: boolean
            type: object
            x-kubernetes-preserve-unknown-fields: true
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta1
  name: awsmanagedcontrolplanes.controlplane.cluster.x-k8s.io
spec:
  conversion:
    strategy: None
  group: controlplane.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AWSManagedControlPlane
    listKind: AWSManagedControlPlaneList
    plural: awsmanagedcontrolplanes
    shortNames:
    - awsmcp
    singular: awsmanagedcontrolplane
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              addons:
                items:
                  properties:
                    conflictResolution:
                      default: none
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              associateOIDCProvider:
                default: false
                type: boolean
              disableVPCCNI:
                default: false
                type: boolean
              kubeProxy:
                properties:
                  disable:
                    default: false
                    type: boolean
                type: object
                x-kubernetes-preserve-unknown-fields: true
              logging:
                properties:
                  apiServer:
                    default: false
                    type: boolean
                  audit:
                    default: false
                    type: boolean
                  authenticator:
                    default: false
                    type: boolean
                  controllerManager:
                    default: false
                    type: boolean
                  scheduler:
                    default: false
                    type: boolean
                type: object
                x-kubernetes-preserve-unknown-fields: true
              network:
                properties:
                  vpc:
                    properties:
                      availabilityZoneSelection:
                        default: Ordered
                        type: string
                      availabilityZoneUsageLimit:
                        default: 3
                        type: integer
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              tokenMethod:
                default: iam-authenticator
                type: string
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            properties:
              externalManagedControlPlane:
                default: true
                type: boolean
              ready:
                default: false
                type: boolean
            type: object
            x-kubernetes-preserve-unknown-fields: true
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta1
  name: eksconfigs.bootstrap.cluster.x-k8s.io
spec:
  conversion:
    strategy: None
  group: bootstrap.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: EKSConfig
    listKind: EKSConfigList
    plural: eksconfigs
    shortNames:
    - eksc
    singular: eksconfig
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta1
  name: eksconfigtemplates.bootstrap.cluster.x-k8s.io
spec:
  conversion:
    strategy: None
  group: bootstrap.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: EKSConfigTemplate
    listKind: EKSConfigTemplateList
    plural: eksconfigtemplates
    shortNames:
    - eksct
    singular: eksconfigtemplate
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
---
kind: Role
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: capa-leader-elect-role
  namespace: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
rules:
- verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
  apiGroups:
  - ""
  resources:
  - configmaps
- verbs:
  - get
  - patch
  - update
  apiGroups:
  - ""
  resources:
  - configmaps/status
- verbs:
  - create
  apiGroups:
  - ""
  resources:
  - events
- verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
  apiGroups:
  - coordination.k8s.io
  resources:
  - leases
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: capa-manager-role
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
rules:
- verbs:
  - get
  - list
  - watch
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
  - namespaces
- verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
  apiGroups:
  - ""
  resources:
  - secrets
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - cluster.x-k8s.io
  resources:
  - clusters
  - clusters/status
  - machines
  - machines/status
  - machinedeployments
- verbs:
  - get
  - list
  - watch
  - patch
  apiGroups:
  - cluster.x-k8s.io
  resources:
  - machinepools
  - machinepools/status
- verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
  apiGroups:
  - bootstrap.cluster.x-k8s.io
  resources:
  - eksconfigs
- verbs:
  - get
  - patch
  - update
  apiGroups:
  - bootstrap.cluster.x-k8s.io
  resources:
  - eksconfigs/status
- verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
  apiGroups:
  - controlplane.cluster.x-k8s.io
  resources:
  - awsmanagedcontrolplanes
- verbs:
  - get
  - list
  - watch
  - patch
  - update
  apiGroups:
  - controlplane.cluster.x-k8s.io
  resources:
  - awsmanagedcontrolplanes/status
- verbs:
  - get
  - list
  - watch
  - create
  apiGroups:
  - infrastructure.cluster.x-k8s.io
  resources:
  - awsclustercontrolleridentities
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - infrastructure.cluster.x-k8s.io
  resources:
  - awsclusterroleidentities
  - awsclusterstaticidentities
- verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
  apiGroups:
  - infrastructure.cluster.x-k8s.io
  resources:
  - awsclusters
  - awsfargateprofiles
  - awsmachinepools
  - awsmachines
  - awsmanagedmachinepools
- verbs:
  - get
  - patch
  - update
  apiGroups:
  - infrastructure.cluster.x-k8s.io
  resources:
  - awsclusters/status
  - awsfargateprofiles/status
- verbs:
  - get
  - list
  - watch
  - patch
  - update
  apiGroups:
  - infrastructure.cluster.x-k8s.io
  resources:
  - awsmachinepools/status
  - awsmachines/status
  - awsmanagedmachinepools/status
---
kind: Service
apiVersion: v1
metadata:
  name: capa-webhook-service
  namespace: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
spec:
  ports:
  - port: 443
    targetPort: webhook-server
  selector:
    cluster.x-k8s.io/provider: infrastructure-aws
---
kind: Secret
apiVersion: v1
metadata:
  name: capa-webhook-service-cert
  namespace: capa-system
data:
  tls.crt: ""
  tls.key: ""
type: kubernetes.io/tls
---
kind: ServiceAccount
apiVersion: v1
metadata:
  name: capa-controller-manager
  namespace: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    control-plane: controller-manager
---
kind: Secret
apiVersion: v1
metadata:
  name: capa-manager-bootstrap-credentials
  namespace: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
data:
  credentials: W2RlZmF1bHRdCmtleSA9IGh1bnRlcjIK
type: Opaque
---
kind: RoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: capa-leader-elect-rolebinding
  namespace: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
subjects:
- kind: ServiceAccount
  name: capa-controller-manager
  namespace: capa-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: capa-leader-elect-role
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: capa-manager-rolebinding
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
subjects:
- kind: ServiceAccount
  name: capa-controller-manager
  namespace: capa-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: capa-manager-role
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: capa-controller-manager
  namespace: capa-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    control-plane: capa-controller-manager
spec:
  replicas: 1
  selector:
    matchLabels:
      cluster.x-k8s.io/provider: infrastructure-aws
      control-plane: capa-controller-manager
  template:
    metadata:
      labels:
        cluster.x-k8s.io/provider: infrastructure-aws
        control-plane: capa-controller-manager
      annotations:
        iam.amazonaws.com/role: ""
    spec:
      volumes:
      - name: cert
        secret:
          secretName: capa-webhook-service-cert
      - name: credentials
        secret:
          secretName: capa-manager-bootstrap-credentials
      containers:
      - name: manager
        image: registry.k8s.io/cluster-api-aws/cluster-api-aws-controller:v1.5.5
        args:
        - --leader-elect
        - --feature-gates=EKS=true,EKSEnableIAM=false,EKSAllowAddRoles=false,EKSFargate=false,MachinePool=false,EventBridgeInstanceState=false,AutoControllerIdentityCreator=true,BootstrapFormatIgnition=false,ExternalResourceGC=false
        - --v=0
        - --metrics-bind-addr=127.0.0.1:8080
        ports:
        - name: webhook-server
          containerPort: 9443
          protocol: TCP
        - name: healthz
          containerPort: 9440
          protocol: TCP
        env:
        - name: AWS_SHARED_CREDENTIALS_FILE
          value: /home/.aws/credentials
        resources: {}
        volumeMounts:
        - name: cert
          readOnly: true
          mountPath: /tmp/k8s-webhook-server/serving-certs
        - name: credentials
          mountPath: /home/.aws
        livenessProbe:
          httpGet:
            path: /healthz
            port: healthz
        readinessProbe:
          httpGet:
            path: /readyz
            port: healthz
      terminationGracePeriodSeconds: 10
      serviceAccountName: capa-controller-manager
      securityContext:
        fsGroup: 1000
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 10
            preference:
              matchExpressions:
              - key: node-role.kubernetes.io/control-plane
                operator: Exists
          - weight: 10
            preference:
              matchExpressions:
              - key: node-role.kubernetes.io/master
                operator: Exists
      tolerations:
      - key: node-role.kubernetes.io/master
        effect: NoSchedule
      - key: node-role.kubernetes.io/control-plane
        effect: NoSchedule
  strategy: {}
---
kind: MutatingWebhookConfiguration
apiVersion: admissionregistration.k8s.io/v1
metadata:
  name: capa-mutating-webhook-configuration
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
webhooks:
- name: default.awsclustercontrolleridentity.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /mutate-infrastructure-cluster-x-k8s-io-v1beta1-awsclustercontrolleridentity
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsclustercontrolleridentities
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: default.awsclusterroleidentity.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /mutate-infrastructure-cluster-x-k8s-io-v1beta1-awsclusterroleidentity
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsclusterroleidentities
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: default.awsclusterstaticidentity.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /mutate-infrastructure-cluster-x-k8s-io-v1beta1-awsclusterstaticidentity
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsclusterstaticidentities
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: default.awscluster.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /mutate-infrastructure-cluster-x-k8s-io-v1beta1-awscluster
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsclusters
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: default.awsclustertemplate.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /mutate-infrastructure-cluster-x-k8s-io-v1beta1-awsclustertemplate
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsclustertemplates
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: default.awsfargateprofile.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /mutate-infrastructure-cluster-x-k8s-io-v1beta1-awsfargateprofile
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsfargateprofiles
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: default.awsmachine.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /mutate-infrastructure-cluster-x-k8s-io-v1beta1-awsmachine
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsmachines
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: default.awsmachinepool.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /mutate-infrastructure-cluster-x-k8s-io-v1beta1-awsmachinepool
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsmachinepools
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: default.awsmanagedmachinepool.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /mutate-infrastructure-cluster-x-k8s-io-v1beta1-awsmanagedmachinepool
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsmanagedmachinepools
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: default.awsmanagedcontrolplane.controlplane.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /mutate-controlplane-cluster-x-k8s-io-v1beta1-awsmanagedcontrolplane
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - controlplane.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsmanagedcontrolplanes
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
---
kind: ValidatingWebhookConfiguration
apiVersion: admissionregistration.k8s.io/v1
metadata:
  name: capa-validating-webhook-configuration
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
webhooks:
- name: validation.awsclustercontrolleridentity.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /validate-infrastructure-cluster-x-k8s-io-v1beta1-awsclustercontrolleridentity
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsclustercontrolleridentities
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: validation.awsclusterroleidentity.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /validate-infrastructure-cluster-x-k8s-io-v1beta1-awsclusterroleidentity
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsclusterroleidentities
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: validation.awsclusterstaticidentity.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /validate-infrastructure-cluster-x-k8s-io-v1beta1-awsclusterstaticidentity
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsclusterstaticidentities
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: validation.awscluster.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /validate-infrastructure-cluster-x-k8s-io-v1beta1-awscluster
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsclusters
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: validation.awsclustertemplate.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /validate-infrastructure-cluster-x-k8s-io-v1beta1-awsclustertemplate
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsclustertemplates
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: validation.awsfargateprofile.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /validate-infrastructure-cluster-x-k8s-io-v1beta1-awsfargateprofile
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsfargateprofiles
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: validation.awsmachine.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /validate-infrastructure-cluster-x-k8s-io-v1beta1-awsmachine
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsmachines
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: validation.awsmachinetemplate.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /validate-infrastructure-cluster-x-k8s-io-v1beta1-awsmachinetemplate
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsmachinetemplates
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: validation.awsmachinepool.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /validate-infrastructure-cluster-x-k8s-io-v1beta1-awsmachinepool
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsmachinepools
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: validation.awsmanagedmachinepool.infrastructure.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /validate-infrastructure-cluster-x-k8s-io-v1beta1-awsmanagedmachinepool
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsmanagedmachinepools
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
- name: validation.awsmanagedcontrolplane.controlplane.cluster.x-k8s.io
  clientConfig:
    service:
      namespace: capa-system
      name: capa-webhook-service
      path: /validate-controlplane-cluster-x-k8s-io-v1beta1-awsmanagedcontrolplane
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - controlplane.cluster.x-k8s.io
    apiVersions:
    - v1beta1
    resources:
    - awsmanagedcontrolplanes
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions:
  - v1beta1
