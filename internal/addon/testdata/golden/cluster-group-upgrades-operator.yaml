name: addon-cluster-group-upgrades-operator
requires:
- managedclusters.cluster.open-cluster-management.io
- placementbindings.policy.open-cluster-management.io
- placementrules.apps.open-cluster-management.io
- policies.policy.open-cluster-management.io
---
kind: Namespace
apiVersion: v1
metadata:
  name: openshift-cluster-group-upgrades
  annotations:
    planewright.io/create-only: "true"
spec: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    planewright.io/create-only: "true"
  name: clustergroupupgrades.ran.openshift.io
spec:
  conversion:
    strategy: None
  group: ran.openshift.io
  names:
    kind: ClusterGroupUpgrade
    listKind: ClusterGroupUpgradeList
    plural: clustergroupupgrades
    shortNames:
    - cgu
    singular: clustergroupupgrade
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              actions:
                properties:
                  afterCompletion:
                    properties:
                      deleteObjects:
                        default: true
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              backup:
                default: false
                type: boolean
              enable:
                default: true
                type: boolean
              preCaching:
                default: false
                type: boolean
              remediationStrategy:
                properties:
                  timeout:
                    default: 240
                    type: integer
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
  name: precachingconfigs.ran.openshift.io
spec:
  conversion:
    strategy: None
  group: ran.openshift.io
  names:
    kind: PreCachingConfig
    listKind: PreCachingConfigList
    plural: precachingconfigs
    singular: precachingconfig
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: cluster-group-upgra-o08mgm16nuj98llk7x1op48exeidk1hccned3hottxo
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
  - namespaces
- verbs:
  - create
  - patch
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
  - action.open-cluster-management.io
  resources:
  - managedclusteractions
- verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
  apiGroups:
  - view.open-cluster-management.io
  resources:
  - managedclusterviews
- verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
  apiGroups:
  - apps.open-cluster-management.io
  resources:
  - placementrules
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
- verbs:
  - get
  - list
  - watch
  - patch
  - update
  apiGroups:
  - cluster.open-cluster-management.io
  resources:
  - managedclusters
- verbs:
  - update
  apiGroups:
  - cluster.open-cluster-management.io
  resources:
  - managedclusters/finalizers
- verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
  apiGroups:
  - monitoring.coreos.com
  resources:
  - prometheusrules
  - servicemonitors
- verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
  apiGroups:
  - ran.openshift.io
  resources:
  - clustergroupupgrades
  - precachingconfigs
- verbs:
  - update
  apiGroups:
  - ran.openshift.io
  resources:
  - clustergroupupgrades/finalizers
  - precachingconfigs/finalizers
- verbs:
  - get
  - patch
  - update
  apiGroups:
  - ran.openshift.io
  resources:
  - clustergroupupgrades/status
  - precachingconfigs/status
- verbs:
  - create
  apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
- verbs:
  - create
  apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: cluster-group-upgr-2ad9uhvg4i9m73rbg2ubuplw6p7pyzi2o2o3xb4lg2gy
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
- verbs:
  - get
  - list
  - watch
  apiGroups:
  - ""
  resources:
  - namespaces
---
kind: ServiceAccount
apiVersion: v1
metadata:
  name: cluster-group-upgrades-controller-manager
  namespace: openshift-cluster-group-upgrades
---
kind: Service
apiVersion: v1
metadata:
  name: cluster-group-upgrades-controller-manager-metrics-service
  namespace: openshift-cluster-group-upgrades
  labels:
    app.kubernetes.io/component: talm
    app.kubernetes.io/name: talm-operator
    control-plane: controller-manager
spec:
  ports:
  - name: https
    port: 8443
    targetPort: https
  selector:
    app.kubernetes.io/component: talm
    app.kubernetes.io/name: talm-operator
    control-plane: controller-manager
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: cluster-group-upgrades-metrics-reader
rules:
- verbs:
  - get
  nonResourceURLs:
  - /metrics
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: cluster-group-upgra-o08mgm16nuj98llk7x1op48exeidk1hccned3hottxo
subjects:
- kind: ServiceAccount
  name: cluster-group-upgrades-controller-manager
  namespace: openshift-cluster-group-upgrades
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-group-upgra-o08mgm16nuj98llk7x1op48exeidk1hccned3hottxo
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: cluster-group-upgr-2ad9uhvg4i9m73rbg2ubuplw6p7pyzi2o2o3xb4lg2gy
subjects:
- kind: ServiceAccount
  name: cluster-group-upgrades-controller-manager
  namespace: openshift-cluster-group-upgrades
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-group-upgr-2ad9uhvg4i9m73rbg2ubuplw6p7pyzi2o2o3xb4lg2gy
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: cluster-group-upgrades-controller-manager-v2
  namespace: openshift-cluster-group-upgrades
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: talm
      app.kubernetes.io/name: talm-operator
      control-plane: controller-manager
  template:
    metadata:
      labels:
        app.kubernetes.io/component: talm
        app.kubernetes.io/name: talm-operator
        control-plane: controller-manager
      annotations:
        olm.operatorNamespace: openshift-cluster-group-upgrades
        olm.targetNamespaces: ""
    spec:
      containers:
      - name: kube-rbac-proxy
        image: quay.io/openshift/origin-kube-rbac-proxy:4.14
        args:
        - --secure-listen-address=0.0.0.0:8443
        - --upstream=http://127.0.0.1:8080/
        - --logtostderr=true
        - --http2-disable=true
        ports:
        - name: https
          containerPort: 8443
          protocol: TCP
        resources: {}
      - name: manager
        image: quay.io/openshift-kni/cluster-group-upgrades-operator:4.14.0
        command:
        - /manager
        args:
        - --health-probe-bind-address=:8081
        - --metrics-bind-address=127.0.0.1:8080
        - --leader-elect
        env:
        - name: PRECACHE_IMG
          value: quay.io/openshift-kni/cluster-group-upgrades-operator-precache:4.14.0
        - name: RECOVERY_IMG
          value: quay.io/openshift-kni/cluster-group-upgrades-operator-recovery:4.14.0
        - name: INSECURE_GRAPH_CALL
          value: "false"
        resources:
          requests:
            cpu: "100m"
            memory: "20Mi"
        livenessProbe:
          httpGet:
            path: /healthz
            port: 8081
          initialDelaySeconds: 15
          periodSeconds: 20
        readinessProbe:
          httpGet:
            path: /readyz
            port: 8081
          initialDelaySeconds: 5
          periodSeconds: 10
        securityContext:
          allowPrivilegeEscalation: false
      terminationGracePeriodSeconds: 10
      serviceAccountName: cluster-group-upgrades-controller-manager
      securityContext:
        runAsNonRoot: true
  strategy: {}
  revisionHistoryLimit: 1
