---
kind: PodDisruptionBudget
apiVersion: policy/v1
metadata:
  name: kube-controller-manager
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
spec:
  selector:
    matchLabels:
      app: kube-controller-manager
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: kube-controller-manager
  namespace: master-acme
  labels:
    app: kube-controller-manager
    planewright.io/cluster: acme
spec:
  replicas: 2
  selector:
    matchLabels:
      app: kube-controller-manager
  template:
    metadata:
      labels:
        app: kube-controller-manager
        clusterID: acme
      annotations:
        acme.example/team: platform
        planewright.io/restarted-at: "2027-01-04T10:00:00Z"
    spec:
      volumes:
      - name: keys
        secret:
          secretName: kube-controller-manager-keys
          defaultMode: 416
      - name: metrics-pusher
        secret:
          secretName: kube-controller-manager-metrics-pusher
          defaultMode: 416
      containers:
      - name: kube-controller-manager
        image: mirror.example:5000/k8s/kube-controller-manager:v1.34.3
        command:
        - kube-controller-manager
        args:
        - --use-service-account-credentials=true
        - --service-account-private-key-file=/etc/kubernetes/keys/token.key
        - --root-ca-file=/etc/kubernetes/keys/ca.crt
        - --cluster-signing-cert-file=/etc/kubernetes/keys/ca.crt
        - --cluster-signing-key-file=/etc/kubernetes/keys/ca.key
        - --client-ca-file=/etc/kubernetes/keys/ca.crt
        - --authentication-skip-lookup=true
        - --controllers=*,bootstrapsigner,tokencleaner
        - --service-cluster-ip-range=$(SERVICE_CIDRS)
        - --cluster-cidr=10.128.0.0/14,fd00:10:128::/48
        - --allocate-node-cidrs=true
        - --node-cidr-mask-size-ipv6=64
        - --kubeconfig=/etc/kubernetes/keys/kubeconfig
        - --authentication-kubeconfig=/etc/kubernetes/keys/kubeconfig
        - --authorization-kubeconfig=/etc/kubernetes/keys/kubeconfig
        - --tls-cert-file=/etc/kubernetes/keys/tls.crt
        - --tls-private-key-file=/etc/kubernetes/keys/tls.key
        - --leader-elect-lease-duration=30s
        - --leader-elect-renew-deadline=20s
        - --profiling=false
        env:
        - name: SERVICE_CIDRS
          valueFrom:
            configMapKeyRef:
              name: fixed-settings
              key: SERVICE_CIDRS
        - name: API_SERVERS_ROLLED_OUT
          valueFrom:
            configMapKeyRef:
              name: keeper-status
              key: rolled-out-1.34
        resources:
          requests:
            cpu: "25m"
            memory: "128Mi"
        volumeMounts:
        - name: keys
          readOnly: true
          mountPath: /etc/kubernetes/keys/
        livenessProbe:
          httpGet:
            path: /healthz
            port: 10257
            scheme: HTTPS
          timeoutSeconds: 15
          periodSeconds: 10
          failureThreshold: 8
        readinessProbe:
          httpGet:
            path: /healthz
            port: 10257
            scheme: HTTPS
          timeoutSeconds: 5
          periodSeconds: 5
        startupProbe:
          httpGet:
            path: /healthz
            port: 10257
            scheme: HTTPS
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
      - name: metrics-pusher
        image: localhost/planewright:latest
        command:
        - planewright
        - metrics-pusher
        args:
        - --destination-path=/api/v1/namespaces/planewright-metrics/services/push-gateway:http/proxy/metrics/job/kube-controller-manager
        - --kubeconfig=/etc/metrics-pusher/kubeconfig
        - --frequency=30s
        - --source-url=https://localhost:10257/metrics
        resources:
          requests:
            cpu: "1m"
            memory: "15Mi"
        volumeMounts:
        - name: metrics-pusher
          readOnly: true
          mountPath: /etc/metrics-pusher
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
                  app: kube-controller-manager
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
            app: kube-controller-manager
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: kube-controller-manager
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  revisionHistoryLimit: 2
