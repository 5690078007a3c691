---
kind: ConfigMap
apiVersion: v1
metadata:
  name: kube-controller-manager-config
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
data:
  config.yaml: |
    apiVersion: kubecontrolplane.config.openshift.io/v1
    kind: KubeControllerManagerConfig
    serviceServingCert:
      certFile: /etc/kubernetes/config/service-ca.crt
---
kind: PodDisruptionBudget
apiVersion: policy/v1
metadata:
  name: kube-controller-manager
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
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
  namespace: master-43e2
  labels:
    app: kube-controller-manager
    planewright.io/cluster: "43e2"
spec:
  replicas: 2
  selector:
    matchLabels:
      app: kube-controller-manager
  template:
    metadata:
      labels:
        app: kube-controller-manager
        clusterID: "43e2"
      annotations:
        openshift.io/restartedAt: "2027-01-04T10:00:00Z"
        planewright.io/config-hash: "350fc204455d7c365982fc66bf7785da"
    spec:
      volumes:
      - name: cmconfig
        configMap:
          name: kube-controller-manager-config
      - name: config
        configMap:
          name: kube-controller-manager
      - name: secret
        secret:
          secretName: kube-controller-manager
          defaultMode: 416
      - name: certdir
        emptyDir: {}
      - name: logs
        emptyDir: {}
      containers:
      - name: kube-controller-manager
        image: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:029cd6a86c88c7c4b6f012a777641c3b8a13ff141c846c366159721ff3214937
        command:
        - hyperkube
        - kube-controller-manager
        args:
        - --openshift-config=/etc/kubernetes/cmconfig/config.yaml
        - --kubeconfig=/etc/kubernetes/secret/kubeconfig
        - --authentication-kubeconfig=/etc/kubernetes/secret/kubeconfig
        - --authorization-kubeconfig=/etc/kubernetes/secret/kubeconfig
        - --secure-port=10257
        - --cert-dir=/var/run/kubernetes
        - --root-ca-file=/etc/kubernetes/config/root-ca.crt
        - --cluster-signing-cert-file=/etc/kubernetes/secret/cluster-signer.crt
        - --cluster-signing-key-file=/etc/kubernetes/secret/cluster-signer.key
        - --cluster-signing-duration=17520h
        - --service-account-private-key-file=/etc/kubernetes/secret/service-account.key
        - --use-service-account-credentials=true
        - --service-cluster-ip-range=$(SERVICE_CIDRS)
        - --cluster-cidr=172.30.0.0/16
        - --allocate-node-cidrs=true
        - --configure-cloud-routes=false
        - --controllers=*
        - --controllers=-ttl
        - --controllers=-bootstrapsigner
        - --controllers=-tokencleaner
        - --enable-dynamic-provisioning=true
        - --flex-volume-plugin-dir=/etc/kubernetes/kubelet-plugins/volume/exec
        - --kube-api-burst=300
        - --kube-api-qps=150
        - --leader-elect=true
        - --leader-elect-resource-lock=leases
        - --leader-elect-lease-duration=137s
        - --leader-elect-renew-deadline=107s
        - --leader-elect-retry-period=26s
        - --profiling=false
        - --tls-cipher-suites=TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,TLS_AES_128_GCM_SHA256,TLS_CHACHA20_POLY1305_SHA256,TLS_AES_256_GCM_SHA384
        - --tls-min-version=VersionTLS12
        - --feature-gates=RotateKubeletServerCertificate=true
        - --feature-gates=BuildCSIVolumes=true
        - --feature-gates=OpenShiftPodSecurityAdmission=false
        - --node-monitor-grace-period=50s
        workingDir: /var/log/kube-controller-manager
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
              key: rolled-out-4.17
        resources:
          limits:
            memory: "1Gi"
          requests:
            cpu: "70m"
            memory: "200Mi"
        volumeMounts:
        - name: cmconfig
          readOnly: true
          mountPath: /etc/kubernetes/cmconfig
        - name: config
          readOnly: true
          mountPath: /etc/kubernetes/config
        - name: secret
          readOnly: true
          mountPath: /etc/kubernetes/secret
        - name: certdir
          mountPath: /var/run/kubernetes
        - name: logs
          mountPath: /var/log/kube-controller-manager
        livenessProbe:
          httpGet:
            path: healthz
            port: 10257
            scheme: HTTPS
          timeoutSeconds: 15
          periodSeconds: 10
          failureThreshold: 8
        readinessProbe:
          httpGet:
            path: healthz
            port: 10257
            scheme: HTTPS
          timeoutSeconds: 5
          periodSeconds: 5
        startupProbe:
          httpGet:
            path: healthz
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
                  app: kube-controller-manager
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
  minReadySeconds: 30
  revisionHistoryLimit: 2
