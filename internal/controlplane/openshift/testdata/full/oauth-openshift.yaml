---
kind: NetworkPolicy
apiVersion: networking.k8s.io/v1
metadata:
  name: oauth-openshift
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  podSelector:
    matchLabels:
      app: oauth-openshift
  ingress:
  - ports:
    - protocol: TCP
      port: 6443
  policyTypes:
  - Ingress
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: oauth-openshift-config
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
data:
  config.yaml: |
    apiVersion: osin.config.openshift.io/v1
    kind: OsinServerConfig
    kubeClientConfig:
      connectionOverrides:
        burst: 400
        qps: 400
      kubeConfig: /etc/oauth-openshift-secrets/kubeconfig
    oauthConfig:
      assetPublicURL: https://console-openshift-console.apps.acme.example
      grantConfig:
        method: auto
        serviceAccountMethod: prompt
      identityProviders:
      - challenge: false
        login: true
        mappingMethod: lookup
        name: sso
        provider:
          apiVersion: osin.config.openshift.io/v1
          claims:
            id:
            - sub
            preferredUsername:
            - preferred_username
          clientID: openshift
          clientSecret:
            file: /etc/oauth-openshift-providers/0-clientSecret
          kind: OpenIDIdentityProvider
          urls:
            authorize: https://sso.acme.example/authorize
            token: https://sso.acme.example/token
      - challenge: true
        login: true
        mappingMethod: claim
        name: operators
        provider:
          apiVersion: osin.config.openshift.io/v1
          file: /etc/oauth-openshift-providers/1-htpasswd
          kind: HTPasswdPasswordIdentityProvider
      loginURL: https://api.acme.example:31451
      masterCA: /etc/oauth-openshift-config/ca.crt
      masterPublicURL: https://api.acme.example:30293
      masterURL: https://api.acme.example:30293
      sessionConfig:
        sessionMaxAgeSeconds: 300
        sessionName: ssn
        sessionSecretsFile: /etc/oauth-openshift-sessionsecret/v4-0-config-system-session
      tokenConfig:
        accessTokenMaxAgeSeconds: 86400
        authorizeTokenMaxAgeSeconds: 300
    servingInfo:
      bindAddress: "0.0.0.0:6443"
      bindNetwork: tcp4
      certFile: /etc/oauth-openshift-secrets/server.crt
      keyFile: /etc/oauth-openshift-secrets/server.key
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
      maxRequestsInFlight: 1000
      requestTimeoutSeconds: 300
---
kind: Service
apiVersion: v1
metadata:
  name: oauth-openshift
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  ports:
  - name: https
    protocol: TCP
    port: 443
    targetPort: 6443
    nodePort: 30293
  selector:
    app: oauth-openshift
  type: NodePort
---
kind: PodDisruptionBudget
apiVersion: policy/v1
metadata:
  name: oauth-openshift
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  selector:
    matchLabels:
      app: oauth-openshift
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: oauth-openshift
  namespace: master-43e2
  labels:
    app: oauth-openshift
    planewright.io/cluster: "43e2"
spec:
  replicas: 2
  selector:
    matchLabels:
      app: oauth-openshift
  template:
    metadata:
      labels:
        app: oauth-openshift
        clusterID: "43e2"
      annotations:
        openshift.io/restartedAt: "2027-01-04T10:00:00Z"
        planewright.io/config-hash: afc8d6517d5f948a8f8ced065c45333d
    spec:
      volumes:
      - name: logs
        emptyDir: {}
      - name: oauth-openshift-configfile
        configMap:
          name: oauth-openshift-config
      - name: oauth-openshift-secrets
        secret:
          secretName: oauth-openshift
          defaultMode: 416
      - name: oauth-openshift-sessionsecret
        secret:
          secretName: oauth-openshift-sessionsecret
          defaultMode: 416
      - name: oauth-openshift-config
        configMap:
          name: oauth-openshift
      - name: providers
        projected:
          sources:
          - secret:
              name: sign-in
              items:
              - key: client-secret
                path: "0-clientSecret"
          - secret:
              name: sign-in
              items:
              - key: htpasswd
                path: "1-htpasswd"
          defaultMode: 416
      containers:
      - name: openshift-oauthserver
        image: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:2f5a62f08bc702d30c7b9216f2711561eff0b4c036ef884ef855a941520aa010
        args:
        - osinserver
        - --config=/etc/oauth-openshift-configfile/config.yaml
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
            memory: "40Mi"
        volumeMounts:
        - name: logs
          mountPath: /var/run/kubernetes
        - name: oauth-openshift-configfile
          readOnly: true
          mountPath: /etc/oauth-openshift-configfile/
        - name: oauth-openshift-secrets
          readOnly: true
          mountPath: /etc/oauth-openshift-secrets/
        - name: oauth-openshift-sessionsecret
          readOnly: true
          mountPath: /etc/oauth-openshift-sessionsecret/
        - name: oauth-openshift-config
          readOnly: true
          mountPath: /etc/oauth-openshift-config/
        - name: providers
          readOnly: true
          mountPath: /etc/oauth-openshift-providers/
        livenessProbe:
          httpGet:
            path: livez
            port: 6443
            scheme: HTTPS
          timeoutSeconds: 15
          periodSeconds: 10
          failureThreshold: 8
        readinessProbe:
          httpGet:
            path: readyz
            port: 6443
            scheme: HTTPS
          timeoutSeconds: 5
          periodSeconds: 5
        startupProbe:
          httpGet:
            path: readyz
            port: 6443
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
                  app: oauth-openshift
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
            app: oauth-openshift
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: oauth-openshift
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  minReadySeconds: 15
  revisionHistoryLimit: 2
