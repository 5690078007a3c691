---
kind: ServiceAccount
apiVersion: v1
metadata:
  name: control-plane-operator
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
---
kind: Role
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: control-plane-operator
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
rules:
- verbs:
  - get
  - patch
  - update
  - create
  - list
  - watch
  apiGroups:
  - ""
  resources:
  - configmaps
  - pods
- verbs:
  - get
  - patch
  - update
  - list
  - watch
  apiGroups:
  - apps
  resources:
  - deployments
---
kind: RoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: control-plane-operator
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
subjects:
- kind: ServiceAccount
  name: control-plane-operator
  namespace: master-43e2
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: control-plane-operator
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: control-plane-operator
  namespace: master-43e2
  labels:
    app: control-plane-operator
    planewright.io/cluster: "43e2"
spec:
  replicas: 1
  selector:
    matchLabels:
      app: control-plane-operator
  template:
    metadata:
      labels:
        app: control-plane-operator
        clusterID: "43e2"
      annotations:
        openshift.io/restartedAt: "2027-01-04T10:00:00Z"
    spec:
      volumes:
      - name: kubeconfig
        secret:
          secretName: service-network-admin-kubeconfig
          defaultMode: 416
      - name: config
        configMap:
          name: control-plane-operator
      containers:
      - name: control-plane-operator
        image: registry.example/roks/control-plane-operator:v4.17.0
        command:
        - /usr/bin/control-plane-operator
        args:
        - --initial-ca-file=/etc/kubernetes/config/initial-ca.crt
        - --target-kubeconfig=/etc/kubernetes/kubeconfig/kubeconfig
        - --namespace=$(POD_NAMESPACE)
        env:
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: OPENSHIFT_RELEASE_VERSION
          value: "4.17.3"
        - name: KUBERNETES_VERSION
          value: "1.30.5"
        - name: API_SERVERS_ROLLED_OUT
          valueFrom:
            configMapKeyRef:
              name: keeper-status
              key: rolled-out-4.17
        resources:
          requests:
            cpu: "5m"
            memory: "64Mi"
        volumeMounts:
        - name: kubeconfig
          readOnly: true
          mountPath: /etc/kubernetes/kubeconfig
        - name: config
          readOnly: true
          mountPath: /etc/kubernetes/config
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: false
          allowPrivilegeEscalation: false
      serviceAccountName: control-plane-operator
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
