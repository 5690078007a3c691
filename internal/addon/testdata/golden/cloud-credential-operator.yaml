name: addon-cloud-credential-operator
requires:
- clusteroperators.config.openshift.io
- clusterversions.config.openshift.io
- dnses.config.openshift.io
- infrastructures.config.openshift.io
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-cloud-credential-operator
  labels:
    controller-tools.k8s.io: "1.0"
    openshift.io/run-level: "1"
  annotations:
    openshift.io/node-selector: ""
spec: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  name: credentialsrequests.cloudcredential.openshift.io
spec:
  conversion:
    strategy: None
  group: cloudcredential.openshift.io
  names:
    kind: CredentialsRequest
    listKind: CredentialsRequestList
    plural: credentialsrequests
    singular: credentialsrequest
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
kind: ServiceAccount
apiVersion: v1
metadata:
  name: cloud-credential-operator
  namespace: openshift-cloud-credential-operator
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: cloud-credential-operator-role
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
  - cloudcredential.openshift.io
  resources:
  - credentialsrequests
  - credentialsrequests/status
  - credentialsrequests/finalizers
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
  - configmaps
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
  - get
  - list
  - watch
  apiGroups:
  - config.openshift.io
  resources:
  - clusterversions
  - infrastructures
  - dnses
- verbs:
  - get
  - list
  - watch
  - create
  - update
  apiGroups:
  - config.openshift.io
  resources:
  - clusteroperators
  - clusteroperators/status
---
kind: Service
apiVersion: v1
metadata:
  name: controller-manager-service
  namespace: openshift-cloud-credential-operator
  labels:
    control-plane: controller-manager
    controller-tools.k8s.io: "1.0"
spec:
  ports:
  - protocol: TCP
    port: 443
    targetPort: 443
  selector:
    control-plane: controller-manager
    controller-tools.k8s.io: "1.0"
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: cloud-credential-operator-rolebinding
subjects:
- kind: ServiceAccount
  name: cloud-credential-operator
  namespace: openshift-cloud-credential-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cloud-credential-operator-role
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: cloud-credential-operator
  namespace: openshift-cloud-credential-operator
  labels:
    control-plane: controller-manager
    controller-tools.k8s.io: "1.0"
spec:
  replicas: 1
  selector:
    matchLabels:
      control-plane: controller-manager
      controller-tools.k8s.io: "1.0"
  template:
    metadata:
      labels:
        control-plane: controller-manager
        controller-tools.k8s.io: "1.0"
    spec:
      containers:
      - name: manager
        image: quay.io/openshift/origin-cloud-credential-operator:4.2
        command:
        - /root/manager
        - --log-level
        - debug
        ports:
        - name: webhook-server
          containerPort: 9876
          protocol: TCP
        env:
        - name: RELEASE_VERSION
          value: "0.0.1-snapshot"
        resources:
          requests:
            cpu: "10m"
            memory: "150Mi"
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
      terminationGracePeriodSeconds: 10
      serviceAccountName: cloud-credential-operator
      tolerations:
      - key: node-role.kubernetes.io/master
        operator: Exists
        effect: NoSchedule
      - key: node.kubernetes.io/unreachable
        operator: Exists
        effect: NoExecute
        tolerationSeconds: 120
      - key: node.kubernetes.io/not-ready
        operator: Exists
        effect: NoExecute
        tolerationSeconds: 120
      priorityClassName: system-cluster-critical
  strategy: {}
  revisionHistoryLimit: 4
