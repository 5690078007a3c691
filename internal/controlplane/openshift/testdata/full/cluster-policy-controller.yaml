---
kind: PodDisruptionBudget
apiVersion: policy/v1
metadata:
  name: cluster-policy-controller
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  selector:
    matchLabels:
      app: cluster-policy-controller
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: cluster-policy-controller
  namespace: master-43e2
  labels:
    app: cluster-policy-controller
    planewright.io/cluster: "43e2"
spec:
  replicas: 2
  selector:
    matchLabels:
      app: cluster-policy-controller
  template:
    metadata:
      labels:
        app: cluster-policy-controller
        clusterID: "43e2"
      annotations:
        openshift.io/restartedAt: "2027-01-04T10:00:00Z"
        planewright.io/config-hash: f09838629a2464724f13af1a79da54d9
    spec:
      volumes:
      - name: secret
        secret:
          secretName: openshift-controller-manager
          defaultMode: 416
      - name: config
        configMap:
          name: openshift-controller-manager
      - name: cmconfig
        configMap:
          name: openshift-controller-manager-config
      containers:
      - name: cluster-policy-controller
        image: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:194428f71d4de5334a347adfde06244f13628def8126f486813c9396e714228d
        command:
        - cluster-policy-controller
        args:
        - start
        - --config=/etc/kubernetes/cmconfig/config.yaml
        - --kubeconfig=/etc/kubernetes/secret/kubeconfig
        - --namespace=openshift-kube-controller-manager
        env:
        - name: POD_NAMESPACE
          value: openshift-kube-controller-manager
        - name: API_SERVERS_ROLLED_OUT
          valueFrom:
            configMapKeyRef:
              name: keeper-status
              key: rolled-out-4.17
        resources:
          requests:
            cpu: "25m"
            memory: "100Mi"
        volumeMounts:
        - name: secret
          readOnly: true
          mountPath: /etc/kubernetes/secret
        - name: config
          readOnly: true
          mountPath: /etc/kubernetes/config
        - name: cmconfig
          readOnly: true
          mountPath: /etc/kubernetes/cmconfig
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: false
          allowPrivilegeEscalation: false
      terminationGracePeriodSeconds: 90
      automountServiceAccountToken: false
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
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              labelSelector:
                matchLabels:
                  app: cluster-policy-controller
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
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: cluster-policy-controller
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: cluster-policy-controller
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  minReadySeconds: 30
  revisionHistoryLimit: 2
