---
kind: ConfigMap
apiVersion: v1
metadata:
  name: openshift-oauth-apiserver-auditpolicy
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
data:
  policy.yaml: |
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
---
kind: Service
apiVersion: v1
metadata:
  name: openshift-oauth-apiserver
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
    app: openshift-oauth-apiserver
---
kind: PodDisruptionBudget
apiVersion: policy/v1
metadata:
  name: openshift-oauth-apiserver
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  selector:
    matchLabels:
      app: openshift-oauth-apiserver
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: openshift-oauth-apiserver
  namespace: master-43e2
  labels:
    app: openshift-oauth-apiserver
    planewright.io/cluster: "43e2"
spec:
  replicas: 3
  selector:
    matchLabels:
      app: openshift-oauth-apiserver
  template:
    metadata:
      labels:
        app: openshift-oauth-apiserver
        clusterID: "43e2"
      annotations:
        openshift.io/restartedAt: "2027-01-04T10:00:00Z"
        planewright.io/config-hash: abff30deff6c7d84d0c4fb164f8e21a7
    spec:
      volumes:
      - name: secret
        secret:
          secretName: openshift-oauth-apiserver
          defaultMode: 416
      - name: audit-dir
        emptyDir: {}
      - name: audit-policy
        configMap:
          name: openshift-oauth-apiserver-auditpolicy
      - name: etcd-client
        secret:
          secretName: etcd-client
          defaultMode: 416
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
      - name: oauth-apiserver
        image: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:5c0936c8ddcb0dea7ad4b20c74fa8e5d041213f043ca84ceff842fa2a920b2f5
        command:
        - /usr/bin/oauth-apiserver
        args:
        - start
        - --kubeconfig=/var/run/secret/kubeconfig
        - --authentication-kubeconfig=/var/run/secret/kubeconfig
        - --authorization-kubeconfig=/var/run/secret/kubeconfig
        - --api-audiences=https://kubernetes.default.svc
        - --secure-port=8443
        - --tls-cert-file=/var/run/secret/server.crt
        - --tls-private-key-file=/var/run/secret/server.key
        - --etcd-servers=$(STORE_SERVERS)
        - --etcd-cafile=/etc/kubernetes/etcd/ca.crt
        - --etcd-certfile=/etc/kubernetes/etcd/tls.crt
        - --etcd-keyfile=/etc/kubernetes/etcd/tls.key
        - --audit-policy-file=/var/run/audit/policy.yaml
        - --audit-log-path=/var/log/oauth-apiserver/audit.log
        - --audit-log-format=json
        - --audit-log-maxsize=100
        - --audit-log-maxbackup=10
        - "--cors-allowed-origins=//127\\.0\\.0\\.1(:|$)"
        - "--cors-allowed-origins=//localhost(:|$)"
        - --shutdown-delay-duration=3s
        - --v=2
        - --tls-cipher-suites=TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,TLS_AES_128_GCM_SHA256,TLS_CHACHA20_POLY1305_SHA256,TLS_AES_256_GCM_SHA384
        - --tls-min-version=VersionTLS12
        ports:
        - containerPort: 8443
          protocol: TCP
        env:
        - name: HTTP_PROXY
          value: socks5://127.0.0.1:8090
        - name: HTTPS_PROXY
          value: socks5://127.0.0.1:8090
        - name: NO_PROXY
          value: quay.io,registry.redhat.io,etcd-0.etcd.master-43e2.svc,etcd-1.etcd.master-43e2.svc,etcd-2.etcd.master-43e2.svc,kube-apiserver-internal
        - name: STORE_SERVERS
          valueFrom:
            configMapKeyRef:
              name: fixed-settings
              key: STORE_SERVERS
        - name: API_SERVERS_ROLLED_OUT
          valueFrom:
            configMapKeyRef:
              name: keeper-status
              key: rolled-out-4.17
        resources:
          requests:
            cpu: "25m"
            memory: "80Mi"
        volumeMounts:
        - name: secret
          readOnly: true
          mountPath: /var/run/secret
        - name: audit-dir
          mountPath: /var/log/oauth-apiserver
        - name: audit-policy
          readOnly: true
          mountPath: /var/run/audit
        - name: etcd-client
          readOnly: true
          mountPath: /etc/kubernetes/etcd/
        livenessProbe:
          httpGet:
            path: healthz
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
                  app: openshift-oauth-apiserver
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
            app: openshift-oauth-apiserver
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: openshift-oauth-apiserver
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  minReadySeconds: 15
  revisionHistoryLimit: 2
