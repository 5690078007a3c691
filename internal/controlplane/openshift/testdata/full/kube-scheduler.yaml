---
kind: ConfigMap
apiVersion: v1
metadata:
  name: kube-scheduler-config
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
data:
  config.yaml: |
    apiVersion: kubescheduler.config.k8s.io/v1
    clientConnection:
      kubeconfig: /etc/kubernetes/secret/kubeconfig
    kind: KubeSchedulerConfiguration
    leaderElection:
      leaderElect: true
      leaseDuration: "137s"
      renewDeadline: "107s"
      retryPeriod: "26s"
---
kind: PodDisruptionBudget
apiVersion: policy/v1
metadata:
  name: kube-scheduler
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  selector:
    matchLabels:
      app: kube-scheduler
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: kube-scheduler
  namespace: master-43e2
  labels:
    app: kube-scheduler
    planewright.io/cluster: "43e2"
spec:
  replicas: 2
  selector:
    matchLabels:
      app: kube-scheduler
  template:
    metadata:
      labels:
        app: kube-scheduler
        clusterID: "43e2"
      annotations:
        openshift.io/restartedAt: "2027-01-04T10:00:00Z"
        planewright.io/config-hash: "9e2fc01257acb1d1f2b8925ee81f1ba7"
    spec:
      volumes:
      - name: secret
        secret:
          secretName: service-network-admin-kubeconfig
          defaultMode: 416
      - name: config
        configMap:
          name: kube-scheduler-config
      - name: cert
        emptyDir: {}
      containers:
      - name: kube-scheduler
        image: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:029cd6a86c88c7c4b6f012a777641c3b8a13ff141c846c366159721ff3214937
        command:
        - hyperkube
        - kube-scheduler
        args:
        - --config=/etc/kubernetes/config/config.yaml
        - --cert-dir=/var/run/kubernetes
        - --authentication-kubeconfig=/etc/kubernetes/secret/kubeconfig
        - --authorization-kubeconfig=/etc/kubernetes/secret/kubeconfig
        - --profiling=false
        - --v=2
        - --tls-cipher-suites=TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,TLS_AES_128_GCM_SHA256,TLS_CHACHA20_POLY1305_SHA256,TLS_AES_256_GCM_SHA384
        - --tls-min-version=VersionTLS12
        - --feature-gates=RotateKubeletServerCertificate=true
        - --feature-gates=BuildCSIVolumes=true
        - --feature-gates=OpenShiftPodSecurityAdmission=false
        workingDir: /var/run/kubernetes
        env:
        - name: API_SERVERS_ROLLED_OUT
          valueFrom:
            configMapKeyRef:
              name: keeper-status
              key: rolled-out-4.17
        resources:
          requests:
            cpu: "25m"
            memory: "150Mi"
        volumeMounts:
        - name: secret
          readOnly: true
          mountPath: /etc/kubernetes/secret
        - name: config
          readOnly: true
          mountPath: /etc/kubernetes/config
        - name: cert
          mountPath: /var/run/kubernetes/
        livenessProbe:
          httpGet:
            path: healthz
            port: 10259
            scheme: HTTPS
          timeoutSeconds: 15
          periodSeconds: 10
          failureThreshold: 8
        readinessProbe:
          httpGet:
            path: healthz
            port: 10259
            scheme: HTTPS
          timeoutSeconds: 5
          periodSeconds: 5
        startupProbe:
          httpGet:
            path: healthz
            port: 10259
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
                  app: kube-scheduler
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
            app: kube-scheduler
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: kube-scheduler
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  minReadySeconds: 30
  revisionHistoryLimit: 2
