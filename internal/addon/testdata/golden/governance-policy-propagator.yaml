name: addon-governance-policy-propagator
requires:
- managedclusters.cluster.open-cluster-management.io
- placementdecisions.cluster.open-cluster-management.io
- placementrules.apps.open-cluster-management.io
fills:
- object:
    apiVersion: v1
    kind: Secret
    namespace: open-cluster-management
    name: propagator-webhook-server-cert
  path:
  - data
  - ca.crt
  from:
    secret: addon.open-cluster-management.propagator-webhook-server-cert
    key: ca.crt
  base64: true
- object:
    apiVersion: v1
    kind: Secret
    namespace: open-cluster-management
    name: propagator-webhook-server-cert
  path:
  - data
  - tls.crt
  from:
    secret: addon.open-cluster-management.propagator-webhook-server-cert
    key: tls.crt
  base64: true
- object:
    apiVersion: v1
    kind: Secret
    namespace: open-cluster-management
    name: propagator-webhook-server-cert
  path:
  - data
  - tls.key
  from:
    secret: addon.open-cluster-management.propagator-webhook-server-cert
    key: tls.key
  base64: true
- object:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    name: propagator-webhook-validating-configuration
  path:
  - webhooks
  - "*"
  - clientConfig
  - caBundle
  from:
    secret: addon.open-cluster-management.propagator-webhook-server-cert
    key: ca.crt
  base64: true
---
kind: Namespace
apiVersion: v1
metadata:
  name: open-cluster-management
  annotations:
    planewright.io/create-only: "true"
spec: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  name: policies.policy.open-cluster-management.io
spec:
  conversion:
    strategy: None
  group: policy.open-cluster-management.io
  names:
    kind: Policy
    listKind: PolicyList
    plural: policies
    shortNames:
    - plc
    singular: policy
  scope: Namespaced
  versions:
  - name: v1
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
  name: placementbindings.policy.open-cluster-management.io
spec:
  conversion:
    strategy: None
  group: policy.open-cluster-management.io
  names:
    kind: PlacementBinding
    listKind: PlacementBindingList
    plural: placementbindings
    shortNames:
    - pb
    singular: placementbinding
  scope: Namespaced
  versions:
  - name: v1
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
  name: policyautomations.policy.open-cluster-management.io
spec:
  conversion:
    strategy: None
  group: policy.open-cluster-management.io
  names:
    kind: PolicyAutomation
    listKind: PolicyAutomationList
    plural: policyautomations
    shortNames:
    - plca
    singular: policyautomation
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
  name: policysets.policy.open-cluster-management.io
spec:
  conversion:
    strategy: None
  group: policy.open-cluster-management.io
  names:
    kind: PolicySet
    listKind: PolicySetList
    plural: policysets
    shortNames:
    - plcset
    singular: policyset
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
kind: ServiceAccount
apiVersion: v1
metadata:
  name: governance-policy-propagator
  namespace: open-cluster-management
---
kind: Role
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: governance-policy-propagator-leader-election-role
  namespace: open-cluster-management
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
  - coordination.k8s.io
  resources:
  - leases
- verbs:
  - create
  - patch
  apiGroups:
  - ""
  resources:
  - events
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: governance-policy-propagator
rules:
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - "*"
  resources:
  - "*"
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - apps.open-cluster-management.io
  resources:
  - placementrules
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - cluster.open-cluster-management.io
  resources:
  - managedclusters
  - placementdecisions
  - placements
- verbs:
  - get
  apiGroups:
  - config.openshift.io
  resources:
  - dnses
  resourceNames:
  - cluster
- verbs:
  - create
  apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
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
  - events
- verbs:
  - create
  apiGroups:
  - ""
  resources:
  - secrets
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - ""
  resources:
  - secrets
  resourceNames:
  - governance-policy-database
- verbs:
  - get
  - list
  - watch
  - update
  apiGroups:
  - ""
  resources:
  - secrets
  resourceNames:
  - policy-encryption-key
- verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
  apiGroups:
  - policy.open-cluster-management.io
  resources:
  - placementbindings
  - policies
  - policyautomations
  - policysets
- verbs:
  - update
  apiGroups:
  - policy.open-cluster-management.io
  resources:
  - policies/finalizers
  - policyautomations/finalizers
  - policysets/finalizers
- verbs:
  - get
  - patch
  - update
  apiGroups:
  - policy.open-cluster-management.io
  resources:
  - policies/status
  - policyautomations/status
  - policysets/status
- verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
  - deletecollection
  apiGroups:
  - tower.ansible.com
  resources:
  - ansiblejobs
---
kind: Service
apiVersion: v1
metadata:
  name: governance-compliance-api
  namespace: open-cluster-management
spec:
  ports:
  - protocol: TCP
    port: 8384
    targetPort: 8384
  selector:
    name: governance-policy-propagator
---
kind: Service
apiVersion: v1
metadata:
  name: propagator-webhook-service
  namespace: open-cluster-management
spec:
  ports:
  - protocol: TCP
    port: 443
    targetPort: 9443
  selector:
    webhook-origin: governance-policy-propagator
---
kind: Secret
apiVersion: v1
metadata:
  name: propagator-webhook-server-cert
  namespace: open-cluster-management
data:
  tls.crt: ""
  tls.key: ""
type: kubernetes.io/tls
---
kind: RoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: governance-policy-propagator-leader-election-rolebinding
  namespace: open-cluster-management
subjects:
- kind: ServiceAccount
  name: governance-policy-propagator
  namespace: open-cluster-management
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: governance-policy-propagator-leader-election-role
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: governance-policy-propagator-global
subjects:
- kind: ServiceAccount
  name: governance-policy-propagator
  namespace: open-cluster-management
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: governance-policy-propagator
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: governance-policy-propagator
  namespace: open-cluster-management
  labels:
    webhook-origin: governance-policy-propagator
spec:
  replicas: 1
  selector:
    matchLabels:
      name: governance-policy-propagator
      webhook-origin: governance-policy-propagator
  template:
    metadata:
      labels:
        name: governance-policy-propagator
        webhook-origin: governance-policy-propagator
      annotations:
        kubectl.kubernetes.io/default-container: governance-policy-propagator
    spec:
      volumes:
      - name: cert
        secret:
          secretName: propagator-webhook-server-cert
      containers:
      - name: governance-policy-propagator
        image: quay.io/open-cluster-management/governance-policy-propagator:v0.13.0
        command:
        - governance-policy-propagator
        args:
        - --health-probe-bind-address=:8081
        - --metrics-bind-address=:8383
        - --leader-elect
        - --compliance-history-api-host=0.0.0.0
        ports:
        - name: http
          containerPort: 8383
          protocol: TCP
        - name: compliance-api
          containerPort: 8384
          protocol: TCP
        - name: webhook-http
          containerPort: 9443
          protocol: TCP
        env:
        - name: WATCH_NAMESPACE
        - name: POD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: OPERATOR_NAME
          value: governance-policy-propagator
        - name: WATCH_NAMESPACE_COMPLIANCE_EVENTS_STORE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        resources: {}
        volumeMounts:
        - name: cert
          readOnly: true
          mountPath: /tmp/k8s-webhook-server/serving-certs
      serviceAccountName: governance-policy-propagator
  strategy: {}
---
kind: ValidatingWebhookConfiguration
apiVersion: admissionregistration.k8s.io/v1
metadata:
  name: propagator-webhook-validating-configuration
webhooks:
- name: policy.open-cluster-management.io.webhook
  clientConfig:
    service:
      namespace: open-cluster-management
      name: propagator-webhook-service
      path: /validate-policy-open-cluster-management-io-v1-policy
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - policy.open-cluster-management.io
    apiVersions:
    - v1
    resources:
    - policies
  failurePolicy: Ignore
  sideEffects: None
  admissionReviewVersions:
  - v1
