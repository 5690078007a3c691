---
kind: NetworkPolicy
apiVersion: networking.k8s.io/v1
metadata:
  name: kube-apiserver
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  podSelector:
    matchLabels:
      app: kube-apiserver
  ingress:
  - ports:
    - protocol: TCP
      port: 6443
    - protocol: TCP
      port: 8091
  policyTypes:
  - Ingress
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: kube-apiserver-oauth-metadata
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
data:
  oauthMetadata.json: "{\"issuer\":\"https://api.acme.example:30293\",\"authorization_endpoint\":\"https://api.acme.example:30293/oauth/authorize\",\"token_endpoint\":\"https://api.acme.example:30293/oauth/token\",\"scopes_supported\":[\"user:check-access\",\"user:full\",\"user:info\",\"user:list-projects\",\"user:list-scoped-projects\"],\"response_types_supported\":[\"code\",\"token\"],\"grant_types_supported\":[\"authorization_code\",\"implicit\"],\"code_challenge_methods_supported\":[\"plain\",\"S256\"]}"
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: kube-apiserver-egress-config
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
data:
  egress-config.yaml: |
    apiVersion: apiserver.k8s.io/v1beta1
    egressSelections:
    - connection:
        proxyProtocol: Direct
      name: controlplane
    - connection:
        proxyProtocol: Direct
      name: etcd
    - connection:
        proxyProtocol: HTTPConnect
        transport:
          tcp:
            tlsConfig:
              caBundle: /etc/kubernetes/secret/ca.crt
              clientCert: /etc/kubernetes/secret/konnectivity-client.crt
              clientKey: /etc/kubernetes/secret/konnectivity-client.key
            url: https://konnectivity-server-local.master-43e2.svc:8090
      name: cluster
    kind: EgressSelectorConfiguration
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: kube-apiserver-config
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
data:
  config.yaml: |
    apiVersion: kubecontrolplane.config.openshift.io/v1
    authConfig:
      oauthMetadataFile: /etc/kubernetes/oauth/oauthMetadata.json
    corsAllowedOrigins:
    - "//127\\.0\\.0\\.1(:|$)"
    - "//localhost(:|$)"
    imagePolicyConfig:
      internalRegistryHostname: image-registry.openshift-image-registry.svc:5000
    kind: KubeAPIServerConfig
    projectConfig:
      defaultNodeSelector: ""
    serviceAccountPublicKeyFiles:
    - /etc/kubernetes/config/service-account.pub
    admission:
      pluginConfig:
        PodSecurity:
          configuration:
            apiVersion: pod-security.admission.config.k8s.io/v1
            defaults:
              audit: restricted
              audit-version: latest
              enforce: privileged
              enforce-version: latest
              warn: restricted
              warn-version: latest
            exemptions:
              usernames:
              - system:serviceaccount:openshift-infra:build-controller
            kind: PodSecurityConfiguration
        network.openshift.io/ExternalIPRanger:
          configuration:
            allowIngressIP: false
            apiVersion: network.openshift.io/v1
            externalIPNetworkCIDRs: null
            kind: ExternalIPRangerAdmissionConfig
          location: ""
        network.openshift.io/RestrictedEndpointsAdmission:
          configuration:
            apiVersion: network.openshift.io/v1
            kind: RestrictedEndpointsAdmissionConfig
            restrictedCIDRs:
            - "172.30.0.0/16"
            - "172.21.0.0/16"
    apiServerArguments:
      advertise-address:
      - "192.0.2.10"
      allow-privileged:
      - "true"
      anonymous-auth:
      - "true"
      api-audiences:
      - https://kubernetes.default.svc
      audit-log-format:
      - json
      audit-log-maxbackup:
      - "10"
      audit-log-maxsize:
      - "100"
      audit-log-path:
      - /var/log/kube-apiserver/audit.log
      audit-policy-file:
      - /etc/kubernetes/audit/policy.yaml
      audit-webhook-config-file:
      - /etc/kubernetes/audit-webhook/webhook-kubeconfig
      audit-webhook-mode:
      - batch
      authentication-token-webhook-config-file:
      - /etc/kubernetes/auth-token-webhook/kubeconfig
      authentication-token-webhook-version:
      - v1
      authorization-mode:
      - Scope
      - SystemMasters
      - RBAC
      - Node
      client-ca-file:
      - /etc/kubernetes/config/serving-ca.crt
      cloud-provider:
      - external
      enable-admission-plugins:
      - CertificateApproval
      - CertificateSigning
      - CertificateSubjectRestriction
      - DefaultIngressClass
      - DefaultStorageClass
      - DefaultTolerationSeconds
      - LimitRanger
      - MutatingAdmissionWebhook
      - NamespaceLifecycle
      - NodeRestriction
      - OwnerReferencesPermissionEnforcement
      - PersistentVolumeClaimResize
      - PodNodeSelector
      - PodTolerationRestriction
      - Priority
      - ResourceQuota
      - RuntimeClass
      - ServiceAccount
      - StorageObjectInUseProtection
      - TaintNodesByCondition
      - ValidatingAdmissionWebhook
      - ValidatingAdmissionPolicy
      - authorization.openshift.io/RestrictSubjectBindings
      - authorization.openshift.io/ValidateRoleBindingRestriction
      - config.openshift.io/DenyDeleteClusterConfiguration
      - config.openshift.io/ValidateAPIServer
      - config.openshift.io/ValidateAuthentication
      - config.openshift.io/ValidateConsole
      - config.openshift.io/ValidateFeatureGate
      - config.openshift.io/ValidateImage
      - config.openshift.io/ValidateOAuth
      - config.openshift.io/ValidateProject
      - config.openshift.io/ValidateScheduler
      - image.openshift.io/ImagePolicy
      - network.openshift.io/ExternalIPRanger
      - network.openshift.io/RestrictedEndpointsAdmission
      - quota.openshift.io/ClusterResourceQuota
      - quota.openshift.io/ValidateClusterResourceQuota
      - route.openshift.io/IngressAdmission
      - scheduling.openshift.io/OriginPodNodeEnvironment
      - security.openshift.io/DefaultSecurityContextConstraints
      - security.openshift.io/SCCExecRestrictions
      - security.openshift.io/SecurityContextConstraint
      - security.openshift.io/ValidateSecurityContextConstraints
      - storage.openshift.io/CSIInlineVolumeSecurity
      enable-aggregator-routing:
      - "true"
      enable-logs-handler:
      - "false"
      endpoint-reconciler-type:
      - none
      etcd-cafile:
      - /etc/kubernetes/etcd/ca.crt
      etcd-certfile:
      - /etc/kubernetes/etcd/tls.crt
      etcd-keyfile:
      - /etc/kubernetes/etcd/tls.key
      etcd-prefix:
      - kubernetes.io
      feature-gates:
      - RotateKubeletServerCertificate=true
      - BuildCSIVolumes=true
      - OpenShiftPodSecurityAdmission=false
      goaway-chance:
      - "0.001"
      http2-max-streams-per-connection:
      - "2000"
      kubelet-certificate-authority:
      - /etc/kubernetes/config/kubelet-client-ca.crt
      kubelet-client-certificate:
      - /etc/kubernetes/secret/kubelet-client.crt
      kubelet-client-key:
      - /etc/kubernetes/secret/kubelet-client.key
      kubelet-preferred-address-types:
      - InternalIP
      kubelet-read-only-port:
      - "0"
      kubernetes-service-node-port:
      - "0"
      max-mutating-requests-inflight:
      - "1000"
      max-requests-inflight:
      - "3000"
      min-request-timeout:
      - "3600"
      profiling:
      - "false"
      proxy-client-cert-file:
      - /etc/kubernetes/secret/proxy-client.crt
      proxy-client-key-file:
      - /etc/kubernetes/secret/proxy-client.key
      requestheader-allowed-names:
      - kube-apiserver-proxy
      - system:kube-apiserver-proxy
      - system:openshift-aggregator
      requestheader-client-ca-file:
      - /etc/kubernetes/config/aggregator-client-ca.crt
      requestheader-extra-headers-prefix:
      - X-Remote-Extra-
      requestheader-group-headers:
      - X-Remote-Group
      requestheader-username-headers:
      - X-Remote-User
      service-account-issuer:
      - https://kubernetes.default.svc
      service-account-lookup:
      - "true"
      service-account-signing-key-file:
      - /etc/kubernetes/secret/service-account.key
      service-node-port-range:
      - "30000-32767"
      shutdown-delay-duration:
      - "70s"
      shutdown-send-retry-after:
      - "true"
      storage-backend:
      - etcd3
      storage-media-type:
      - application/vnd.kubernetes.protobuf
      strict-transport-security-directives:
      - max-age=31536000
      tls-cert-file:
      - /etc/kubernetes/secret/server.crt
      tls-private-key-file:
      - /etc/kubernetes/secret/server.key
    consolePublicURL: https://console-openshift-console.apps.acme.example
    servicesSubnet: "172.21.0.0/16"
    servingInfo:
      bindAddress: "0.0.0.0:6443"
      bindNetwork: tcp4
      namedCertificates:
      - names:
        - public.acme.example
        certFile: /etc/kubernetes/named-certificates/0.crt
        keyFile: /etc/kubernetes/named-certificates/0.key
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
---
kind: Service
apiVersion: v1
metadata:
  name: kube-apiserver
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  ports:
  - name: https
    protocol: TCP
    port: 6443
    targetPort: 6443
    nodePort: 31451
  selector:
    app: kube-apiserver
  type: NodePort
---
kind: Service
apiVersion: v1
metadata:
  name: kube-apiserver-internal
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  ports:
  - name: https
    protocol: TCP
    port: 6443
    targetPort: 6443
  selector:
    app: kube-apiserver
---
kind: PodDisruptionBudget
apiVersion: policy/v1
metadata:
  name: kube-apiserver
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  selector:
    matchLabels:
      app: kube-apiserver
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: kube-apiserver
  namespace: master-43e2
  labels:
    app: kube-apiserver
    planewright.io/cluster: "43e2"
spec:
  replicas: 3
  selector:
    matchLabels:
      app: kube-apiserver
  template:
    metadata:
      labels:
        app: kube-apiserver
        clusterID: "43e2"
      annotations:
        openshift.io/restartedAt: "2027-01-04T10:00:00Z"
        planewright.io/config-hash: "3609f6f5ac1a255ea64ab138118a4622"
    spec:
      volumes:
      - name: secret
        secret:
          secretName: kube-apiserver
          defaultMode: 416
      - name: config
        configMap:
          name: kube-apiserver
      - name: logs
        emptyDir: {}
      - name: oauth
        configMap:
          name: kube-apiserver-oauth-metadata
      - name: authentication-token-webhook-config
        secret:
          secretName: kube-apiserver-authentication-token-webhook-config
          defaultMode: 416
      - name: localhost-kubeconfig
        secret:
          secretName: localhost-admin-kubeconfig
          defaultMode: 416
      - name: etcd-client
        secret:
          secretName: etcd-client
          defaultMode: 416
      - name: named-certificates
        projected:
          sources:
          - secret:
              name: public-api
              items:
              - key: tls.crt
                path: "0.crt"
          - secret:
              name: public-api
              items:
              - key: tls.key
                path: "0.key"
          defaultMode: 416
      - name: audit-webhook
        projected:
          sources:
          - secret:
              name: audit
              items:
              - key: kubeconfig
                path: webhook-kubeconfig
          defaultMode: 416
      - name: apiserver-cm
        configMap:
          name: apiserver-default-audit-cm
      - name: bootstrap-manifests
        emptyDir: {}
      - name: cluster-featuregate
        configMap:
          name: cluster-featuregate
      - name: kms-config
        configMap:
          name: kms-config
      - name: kms-socket
        emptyDir: {}
      - name: kms-kp
        secret:
          secretName: kp-wdek-secret
          defaultMode: 288
          optional: true
      - name: kubeconfig
        secret:
          secretName: service-network-admin-kubeconfig
          defaultMode: 416
      - name: portieris-certs
        secret:
          secretName: portieris-certs
          defaultMode: 416
      - name: apiserver-egress-config
        configMap:
          name: kube-apiserver-egress-config
      - name: konnectivity-ca
        configMap:
          name: konnectivity-ca-bundle
      - name: server-certs
        secret:
          secretName: konnectivity-server
          defaultMode: 416
      - name: cluster-certs
        secret:
          secretName: konnectivity-cluster
          defaultMode: 416
      - name: apiserver-config
        configMap:
          name: kube-apiserver-config
      initContainers:
      - name: config-bootstrap
        image: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:71b354910e44f4eb029e51bed7a5004292bb8ff7da92359b998d4b7f7182dab1
        command:
        - /bin/bash
        args:
        - "-c"
        - |
          set -eu
          mkdir -p /tmp/manifests /tmp/output
          cp /features/cluster-featuregate.yaml /tmp/manifests/99_feature-gate.yaml
          /usr/bin/render --asset-output-dir /tmp/output --rendered-manifest-dir /tmp/manifests \
            --cluster-profile="$CLUSTER_PROFILE" --payload-version="$RELEASE_VERSION"
          cp /tmp/output/manifests/* /tmp/manifests/* /work
        workingDir: /tmp
        env:
        - name: CLUSTER_PROFILE
          value: ibm-cloud-managed
        - name: RELEASE_VERSION
          value: "4.17.3"
        resources:
          requests:
            cpu: "1m"
            memory: "16Mi"
        volumeMounts:
        - name: bootstrap-manifests
          mountPath: /work
        - name: cluster-featuregate
          readOnly: true
          mountPath: /features
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: false
          allowPrivilegeEscalation: false
      containers:
      - name: kube-apiserver
        image: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:029cd6a86c88c7c4b6f012a777641c3b8a13ff141c846c366159721ff3214937
        command:
        - hyperkube
        - kube-apiserver
        args:
        - --openshift-config=/etc/kubernetes/apiserver-config/config.yaml
        - --etcd-servers=$(STORE_SERVERS)
        - --encryption-provider-config=/etc/kubernetes/kms-config/config.yaml
        - --encryption-provider-config-automatic-reload=false
        - --egress-selector-config-file=/etc/kubernetes/apiserver-egress-config/egress-config.yaml
        - --v=3
        - --event-ttl=1h
        workingDir: /var/log/kube-apiserver
        ports:
        - name: client
          containerPort: 6443
          protocol: TCP
        env:
        - name: HOST_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        - name: STORE_SERVERS
          valueFrom:
            configMapKeyRef:
              name: fixed-settings
              key: STORE_SERVERS
        - name: SAME_FIXED_SETTINGS
          valueFrom:
            configMapKeyRef:
              name: fixed-settings
              key: DIGEST_dda4f74e90477072
        resources:
          limits:
            memory: "10Gi"
          requests:
            cpu: "750m"
            memory: "2Gi"
        volumeMounts:
        - name: secret
          readOnly: true
          mountPath: /etc/kubernetes/secret/
        - name: config
          readOnly: true
          mountPath: /etc/kubernetes/config/
        - name: logs
          mountPath: /var/log/kube-apiserver/
        - name: oauth
          readOnly: true
          mountPath: /etc/kubernetes/oauth/
        - name: authentication-token-webhook-config
          readOnly: true
          mountPath: /etc/kubernetes/auth-token-webhook
        - name: etcd-client
          readOnly: true
          mountPath: /etc/kubernetes/etcd/
        - name: named-certificates
          readOnly: true
          mountPath: /etc/kubernetes/named-certificates/
        - name: audit-webhook
          readOnly: true
          mountPath: /etc/kubernetes/audit-webhook/
        - name: apiserver-cm
          readOnly: true
          mountPath: /etc/kubernetes/audit/
        - name: kms-config
          readOnly: true
          mountPath: /etc/kubernetes/kms-config/
        - name: kms-socket
          mountPath: /tmp
        - name: apiserver-egress-config
          readOnly: true
          mountPath: /etc/kubernetes/apiserver-egress-config/
        - name: apiserver-config
          readOnly: true
          mountPath: /etc/kubernetes/apiserver-config/
        livenessProbe:
          httpGet:
            path: "livez?exclude=etcd"
            port: 6443
            scheme: HTTPS
          timeoutSeconds: 160
          periodSeconds: 180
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
            add:
            - NET_BIND_SERVICE
            drop:
            - ALL
          readOnlyRootFilesystem: false
          allowPrivilegeEscalation: false
      - name: initialize-manifests
        image: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:451bccac0e3dacf74de0fa05d3434feb1ad88d8523b53d2a2bc6add98a8e02fc
        command:
        - /bin/bash
        args:
        - "-c"
        - |
          trap exit TERM
          until oc apply -f /work; do sleep 1; done
          until oc replace --subresource=status -f /work/99_feature-gate.yaml; do sleep 1; done
          sleep infinity & wait
        workingDir: /work
        env:
        - name: KUBECONFIG
          value: /var/secrets/localhost-kubeconfig/kubeconfig
        resources:
          requests:
            cpu: "1m"
            memory: "16Mi"
        volumeMounts:
        - name: bootstrap-manifests
          readOnly: true
          mountPath: /work
        - name: localhost-kubeconfig
          readOnly: true
          mountPath: /var/secrets/localhost-kubeconfig
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: false
          allowPrivilegeEscalation: false
      - name: kms
        image: registry.example/roks/kms:v2.3.12
        env:
        - name: REGION
          value: us-south
        - name: LOG_LEVEL
          value: info
        - name: NUM_LEN_BYTES
          value: "4"
        - name: CACHE_TIMEOUT_IN_HOURS
          value: "1"
        - name: RESTART_DELAY_IN_SECONDS
          value: "0"
        - name: UNIX_SOCKET_PATH
          value: /tmp/keyprotectprovider.sock
        - name: KP_TIMEOUT
          value: "10"
        - name: KP_DATA_JSON
          value: "{\"1\": {\"crkID\": \"example\"}}"
        - name: KP_WDEK_PATH
          value: /tmp/kp/wdek
        - name: KP_STATE_PATH
          value: /tmp/kp/state
        - name: HEALTHZ_PATH
          value: /healthz
        - name: HEALTHZ_PORT
          value: ":8081"
        - name: SHUTDOWN_DELAY_IN_SECONDS
          value: "90"
        - name: API_KEY_FROM_SECRET
          valueFrom:
            secretKeyRef:
              name: key-protect
              key: api-key
        - name: API_KEY
          value: "$(API_KEY_FROM_SECRET)"
        resources:
          requests:
            cpu: "10m"
            memory: "32Mi"
        volumeMounts:
        - name: kms-socket
          mountPath: /tmp
        - name: kms-kp
          readOnly: true
          mountPath: /tmp/kp
        livenessProbe:
          httpGet:
            path: healthz/liveness
            port: 8081
            scheme: HTTP
          initialDelaySeconds: 120
          timeoutSeconds: 160
          periodSeconds: 300
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: false
          allowPrivilegeEscalation: false
      - name: metrics-pusher
        image: localhost/planewright:latest
        command:
        - planewright
        - metrics-pusher
        args:
        - --destination-path=/api/v1/namespaces/openshift-roks-metrics/services/push-gateway:http/proxy/metrics/job/kube-apiserver
        - --kubeconfig=/etc/openshift/kubeconfig/kubeconfig
        - --frequency=30s
        - --source-path=/metrics
        resources:
          requests:
            cpu: "1m"
            memory: "15Mi"
        volumeMounts:
        - name: localhost-kubeconfig
          readOnly: true
          mountPath: /etc/openshift/kubeconfig
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
      - name: portieris
        image: registry.example/roks/portieris:v0.12.1
        command:
        - /portieris
        args:
        - --alsologtostderr
        - --kubeconfig=/etc/openshift/kubeconfig/kubeconfig
        - --v=4
        ports:
        - name: http
          containerPort: 8000
          protocol: TCP
        resources:
          requests:
            cpu: "10m"
            memory: "32Mi"
        volumeMounts:
        - name: kubeconfig
          readOnly: true
          mountPath: /etc/openshift/kubeconfig
        - name: portieris-certs
          readOnly: true
          mountPath: /etc/certs
        livenessProbe:
          httpGet:
            path: /health/liveness
            port: 8000
            scheme: HTTPS
          initialDelaySeconds: 120
          timeoutSeconds: 160
          periodSeconds: 300
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: false
          allowPrivilegeEscalation: false
      - name: konnectivity-server
        image: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:5ee69c788a96e0d643a92f53a958635921c835de47b768fbf8400e4c1f98cd9e
        command:
        - /bin/proxy-server
        args:
        - --logtostderr=true
        - --log-file-max-size=0
        - --server-key=/etc/konnectivity/server/tls.key
        - --server-cert=/etc/konnectivity/server/tls.crt
        - --server-ca-cert=/etc/konnectivity/ca/ca.crt
        - --cluster-key=/etc/konnectivity/cluster/tls.key
        - --cluster-cert=/etc/konnectivity/cluster/tls.crt
        - --cluster-ca-cert=/etc/konnectivity/ca/ca.crt
        - --server-port=8090
        - --agent-port=8091
        - --health-port=8092
        - --admin-port=8095
        - --mode=http-connect
        - --proxy-strategies=destHost,defaultRoute
        - --cipher-suites=TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,TLS_AES_128_GCM_SHA256,TLS_CHACHA20_POLY1305_SHA256,TLS_AES_256_GCM_SHA384
        - --keepalive-time=30s
        - --frontend-keepalive-time=30s
        - --server-count=3
        - --v=3
        resources:
          limits:
            memory: "200Mi"
          requests:
            cpu: "10m"
            memory: "50Mi"
        volumeMounts:
        - name: cluster-certs
          readOnly: true
          mountPath: /etc/konnectivity/cluster
        - name: konnectivity-ca
          readOnly: true
          mountPath: /etc/konnectivity/ca
        - name: server-certs
          readOnly: true
          mountPath: /etc/konnectivity/server
        livenessProbe:
          httpGet:
            path: /healthz
            port: 8092
            scheme: HTTP
          timeoutSeconds: 15
          periodSeconds: 10
          failureThreshold: 8
        readinessProbe:
          httpGet:
            path: /healthz
            port: 8092
            scheme: HTTP
          timeoutSeconds: 5
          periodSeconds: 5
        startupProbe:
          httpGet:
            path: /healthz
            port: 8092
            scheme: HTTP
          timeoutSeconds: 5
          periodSeconds: 1
          failureThreshold: 600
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
      terminationGracePeriodSeconds: 120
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
                  app: kube-apiserver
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
            app: kube-apiserver
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: kube-apiserver
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  minReadySeconds: 15
  revisionHistoryLimit: 2
