---
kind: Service
apiVersion: v1
metadata:
  name: etcd
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
spec:
  ports:
  - name: client
    protocol: TCP
    port: 2379
    targetPort: 2379
  - name: peer
    protocol: TCP
    port: 2380
    targetPort: 2380
  selector:
    app: etcd
  clusterIP: None
  publishNotReadyAddresses: true
---
kind: PodDisruptionBudget
apiVersion: policy/v1
metadata:
  name: etcd
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
spec:
  selector:
    matchLabels:
      app: etcd
      planewright.io/etcd-members: "3"
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
kind: StatefulSet
apiVersion: apps/v1
metadata:
  name: etcd
  namespace: master-acme
  labels:
    app: etcd
    planewright.io/cluster: acme
spec:
  replicas: 3
  selector:
    matchLabels:
      app: etcd
      planewright.io/etcd-members: "3"
  template:
    metadata:
      labels:
        app: etcd
        clusterID: acme
        planewright.io/etcd-members: "3"
      annotations:
        planewright.io/restarted-at: "2027-01-04T10:00:00Z"
    spec:
      volumes:
      - name: keys
        secret:
          secretName: etcd-keys
          defaultMode: 416
      containers:
      - name: etcd
        image: mirror.example:5000/k8s/etcd:3.6.5-0
        command:
        - etcd
        args:
        - --name=$(POD_NAME)
        - --data-dir=/var/lib/etcd/data
        - --listen-client-urls=https://0.0.0.0:2379
        - --listen-peer-urls=https://0.0.0.0:2380
        - --listen-metrics-urls=http://0.0.0.0:2381
        - --advertise-client-urls=https://$(POD_NAME).etcd.master-acme.svc:2379
        - --initial-advertise-peer-urls=https://$(POD_NAME).etcd.master-acme.svc:2380
        - --initial-cluster=$(STORE_PEERS)
        - --client-cert-auth=true
        - --trusted-ca-file=/etc/etcd/ca.crt
        - --cert-file=/etc/etcd/tls.crt
        - --key-file=/etc/etcd/tls.key
        - --peer-client-cert-auth=true
        - --peer-trusted-ca-file=/etc/etcd/ca.crt
        - --peer-cert-file=/etc/etcd/tls.crt
        - --peer-key-file=/etc/etcd/tls.key
        - --auto-compaction-retention=1h
        - --election-timeout=700
        - --quota-backend-bytes=5726623061
        env:
        - name: POD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: STORE_PEERS
          valueFrom:
            configMapKeyRef:
              name: fixed-settings
              key: STORE_PEERS
        resources:
          requests:
            cpu: "50m"
            memory: "256Mi"
        volumeMounts:
        - name: data
          mountPath: /var/lib/etcd
        - name: keys
          readOnly: true
          mountPath: /etc/etcd
        livenessProbe:
          httpGet:
            path: "/health?exclude=NOSPACE&serializable=true"
            port: 2381
            scheme: HTTP
          timeoutSeconds: 15
          periodSeconds: 10
          failureThreshold: 8
        readinessProbe:
          httpGet:
            path: "/health?exclude=NOSPACE"
            port: 2381
            scheme: HTTP
          timeoutSeconds: 5
          periodSeconds: 5
        startupProbe:
          httpGet:
            path: "/health?exclude=NOSPACE"
            port: 2381
            scheme: HTTP
          timeoutSeconds: 5
          periodSeconds: 1
          failureThreshold: 600
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
      nodeSelector:
        pool: control-planes
      automountServiceAccountToken: false
      securityContext:
        runAsUser: 65532
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      imagePullSecrets:
      - name: mirror-credentials
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference:
              matchExpressions:
              - key: dedicated
                operator: In
                values:
                - master-acme
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              labelSelector:
                matchExpressions:
                - key: clusterID
                  operator: In
                  values:
                  - acme
              topologyKey: kubernetes.io/hostname
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              labelSelector:
                matchLabels:
                  app: etcd
                  planewright.io/etcd-members: "3"
              topologyKey: kubernetes.io/hostname
      tolerations:
      - key: dedicated
        operator: Equal
        value: master-acme
        effect: NoSchedule
      - key: multi-az-worker
        operator: Equal
        value: "true"
        effect: NoSchedule
      priorityClassName: hosted-control-plane
      enableServiceLinks: false
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: etcd
            planewright.io/etcd-members: "3"
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: etcd
            planewright.io/etcd-members: "3"
  volumeClaimTemplates:
  - kind: PersistentVolumeClaim
    apiVersion: v1
    metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: "16Gi"
      storageClassName: fast
      volumeMode: Filesystem
    status:
      phase: Pending
  serviceName: etcd
  podManagementPolicy: Parallel
  updateStrategy:
    type: RollingUpdate
