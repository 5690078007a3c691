---
kind: ConfigMap
apiVersion: v1
metadata:
  name: openshift-apiserver-config
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
  annotations:
    planewright.io/allow-drift: "true"
data:
  config.yaml: |
    aggregatorConfig:
      allowedNames:
      - kube-apiserver-proxy
      - system:kube-apiserver-proxy
      - system:openshift-aggregator
      clientCA: /etc/kubernetes/config/aggregator-client-ca.crt
      extraHeaderPrefixes:
      - X-Remote-Extra-
      groupHeaders:
      - X-Remote-Group
      usernameHeaders:
      - X-Remote-User
    apiServerArguments:
      shutdown-delay-duration:
      - "15s"
      shutdown-send-retry-after:
      - "true"
    apiVersion: openshiftcontrolplane.config.openshift.io/v1
    auditConfig:
      auditFilePath: /var/run/kubernetes/audit.log
      enabled: true
      logFormat: json
      maximumFileSizeMegabytes: 100
      maximumRetainedFiles: 10
      policyConfiguration:
        apiVersion: audit.k8s.io/v1
        kind: Policy
        omitStages:
        - RequestReceived
        rules:
        - level: None
          resources:
          - group: ""
            resources:
            - events
        - level: None
          resources:
          - group: oauth.openshift.io
            resources:
            - oauthaccesstokens
            - oauthauthorizetokens
        - level: None
          nonResourceURLs:
          - /api*
          - /version
          - /healthz
          userGroups:
          - system:authenticated
          - system:unauthenticated
        - level: Metadata
          omitStages:
          - RequestReceived
    imagePolicyConfig:
      internalRegistryHostname: image-registry.openshift-image-registry.svc:5000
    kind: OpenShiftAPIServerConfig
    kubeClientConfig:
      kubeConfig: /etc/kubernetes/secret/kubeconfig
    projectConfig:
      projectRequestMessage: ""
    servingInfo:
      certFile: /etc/kubernetes/secret/server.crt
      keyFile: /etc/kubernetes/secret/server.key
      clientCA: /etc/kubernetes/config/serving-ca.crt
      cipherSuites:
      - TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
      - TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256
      - TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
      - TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384
      - TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256
      - TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256
      - TLS_AES_128_GCM_SHA256
      - TLS_CHACHA20_POLY1305_SHA256
      - TLS_AES_256_GCM_SHA384
      minTLSVersion: VersionTLS12
    routingConfig:
      subdomain: apps.acme.example
    storageConfig:
      ca: /etc/kubernetes/etcd/ca.crt
      certFile: /etc/kubernetes/etcd/tls.crt
      keyFile: /etc/kubernetes/etcd/tls.key
      urls:
      - https://etcd-0.etcd.master-43e2.svc:2379
      - https://etcd-1.etcd.master-43e2.svc:2379
      - https://etcd-2.etcd.master-43e2.svc:2379
---
kind: Service
apiVersion: v1
metadata:
  name: openshift-apiserver
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  ports:
  - name: https
    protocol: TCP
    port: 443
    targetPort: 8443
  selector:
    app: openshift-apiserver
---
kind: PodDisruptionBudget
apiVersion: policy/v1
metadata:
  name: openshift-apiserver
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  selector:
    matchLabels:
      app: openshift-apiserver
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: openshift-apiserver
  namespace: master-43e2
  labels:
    app: openshift-apiserver
    planewright.io/cluster: "43e2"
spec:
  replicas: 3
  selector:
    matchLabels:
      app: openshift-apiserver
  template:
    metadata:
      labels:
        app: openshift-apiserver
        clusterID: "43e2"
      annotations:
        openshift.io/restartedAt: "2027-01-04T10:00:00Z"
        planewright.io/config-hash: "87fb438f1fd96e4a9afe87e23fa13f7c"
    spec:
      volumes:
      - name: secret
        secret:
          secretName: openshift-apiserver
          defaultMode: 416
      - name: config
        configMap:
          name: openshift-apiserver
      - name: logs
        emptyDir: {}
      - name: etcd-client
        secret:
          secretName: etcd-client
          defaultMode: 416
      - name: apiserver-config
        configMap:
          name: openshift-apiserver-config
      - name: kubeconfig
        secret:
          secretName: service-network-admin-kubeconfig
          defaultMode: 416
      - name: oas-konnectivity-proxy-ca
        configMap:
          name: konnectivity-ca-bundle
      - name: oas-konnectivity-proxy-cert
        secret:
          secretName: konnectivity-client
          defaultMode: 416
      containers:
      - name: openshift-apiserver
        image: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:f2bd8d96ee0e6a0b4030c5dd8a7f2037ce31766c12629e367c8f90de4b36218b
        args:
        - start
        - --config=/etc/kubernetes/apiserver-config/config.yaml
        - --authorization-kubeconfig=/etc/kubernetes/secret/kubeconfig
        - --authentication-kubeconfig=/etc/kubernetes/secret/kubeconfig
        - --requestheader-client-ca-file=/etc/kubernetes/config/aggregator-client-ca.crt
        - --requestheader-allowed-names=kube-apiserver-proxy,system:kube-apiserver-proxy,system:openshift-aggregator
        - --requestheader-username-headers=X-Remote-User
        - --requestheader-group-headers=X-Remote-Group
        - --requestheader-extra-headers-prefix=X-Remote-Extra-
        - --client-ca-file=/etc/kubernetes/config/serving-ca.crt
        workingDir: /var/run/kubernetes
        env:
        - name: HTTP_PROXY
          value: socks5://127.0.0.1:8090
        - name: HTTPS_PROXY
          value: socks5://127.0.0.1:8090
        - name: NO_PROXY
          value: quay.io,registry.redhat.io,etcd-0.etcd.master-43e2.svc,etcd-1.etcd.master-43e2.svc,etcd-2.etcd.master-43e2.svc,kube-apiserver-internal
        - name: SAME_FIXED_SETTINGS
          valueFrom:
            configMapKeyRef:
              name: fixed-settings
              key: DIGEST_dda4f74e90477072
        - name: API_SERVERS_ROLLED_OUT
          valueFrom:
            configMapKeyRef:
              name: keeper-status
              key: rolled-out-4.17
        resources:
          limits:
            memory: "2Gi"
          requests:
            cpu: "50m"
            memory: "300Mi"
        volumeMounts:
        - name: secret
          readOnly: true
          mountPath: /etc/kubernetes/secret
        - name: config
          readOnly: true
          mountPath: /etc/kubernetes/config
        - name: logs
          mountPath: /var/run/kubernetes
        - name: etcd-client
          readOnly: true
          mountPath: /etc/kubernetes/etcd/
        - name: apiserver-config
          readOnly: true
          mountPath: /etc/kubernetes/apiserver-config
        livenessProbe:
          httpGet:
            path: livez
            port: 8443
            scheme: HTTPS
          timeoutSeconds: 15
          periodSeconds: 10
          failureThreshold: 8
        readinessProbe:
          httpGet:
            path: readyz
            port: 8443
            scheme: HTTPS
          timeoutSeconds: 5
          periodSeconds: 5
        startupProbe:
          httpGet:
            path: readyz
            port: 8443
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
      - name: socks5-proxy
        image: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:4ca60038c0898e2e1f96883fcc08317e650785a425cef873c5b3e7ce2a72b940
        command:
        - /usr/bin/control-plane-operator
        - konnectivity-socks5-proxy
        args:
        - run
        env:
        - name: KUBECONFIG
          value: /etc/kubernetes/secrets/kubeconfig/kubeconfig
        resources:
          requests:
            cpu: "10m"
            memory: "10Mi"
        volumeMounts:
        - name: kubeconfig
          readOnly: true
          mountPath: /etc/kubernetes/secrets/kubeconfig
        - name: oas-konnectivity-proxy-ca
          readOnly: true
          mountPath: /etc/konnectivity/proxy-ca
        - name: oas-konnectivity-proxy-cert
          readOnly: true
          mountPath: /etc/konnectivity/proxy-client
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - "-c"
              - "sleep 70"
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
                  app: openshift-apiserver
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
            app: openshift-apiserver
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: openshift-apiserver
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  minReadySeconds: 15
  revisionHistoryLimit: 2
