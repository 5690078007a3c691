---
kind: NetworkPolicy
apiVersion: networking.k8s.io/v1
metadata:
  name: kube-apiserver
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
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
  name: kube-apiserver-files
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
data:
  audit-policy.yaml: |
    kind: Policy
    apiVersion: audit.k8s.io/v1
    omitStages:
    - RequestReceived
    rules:
    - level: None
      nonResourceURLs:
      - /healthz*
      - /livez*
      - /readyz*
      - /version
    - level: None
      resources:
      - group: coordination.k8s.io
        resources:
        - leases
      - group: ""
        resources:
        - events
    - level: None
      users:
      - system:apiserver
      - system:kube-controller-manager
      - system:kube-scheduler
      - planewright:keeper
      verbs:
      - get
      - list
      - watch
    - level: Metadata
  authentication.yaml: |
    kind: AuthenticationConfiguration
    apiVersion: apiserver.config.k8s.io/v1beta1
    jwt:
    - issuer:
        url: https://login.acme.example
        audiences:
        - kubernetes
      claimMappings:
        username:
          claim: email
          prefix: "oidc:"
        groups:
          claim: groups
          prefix: "oidc:"
  egress.yaml: |
    kind: EgressSelectorConfiguration
    apiVersion: apiserver.k8s.io/v1beta1
    egressSelections:
    - name: cluster
      connection:
        proxyProtocol: GRPC
        transport:
          uds:
            udsName: /run/konnectivity/socket
    - name: controlplane
      connection:
        proxyProtocol: GRPC
        transport:
          uds:
            udsName: /run/konnectivity/socket
---
kind: Service
apiVersion: v1
metadata:
  name: kube-apiserver
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
  annotations:
    service.beta.kubernetes.io/aws-load-balancer-type: nlb
spec:
  ports:
  - name: https
    protocol: TCP
    port: 443
    targetPort: 6443
  - name: konnectivity
    protocol: TCP
    port: 8132
    targetPort: 8091
  selector:
    app: kube-apiserver
  type: LoadBalancer
  loadBalancerSourceRanges:
  - "203.0.113.0/24"
---
kind: Service
apiVersion: v1
metadata:
  name: kube-apiserver-internal
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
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
  namespace: master-acme
  labels:
    planewright.io/cluster: acme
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
  namespace: master-acme
  labels:
    app: kube-apiserver
    planewright.io/cluster: acme
spec:
  replicas: 3
  selector:
    matchLabels:
      app: kube-apiserver
  template:
    metadata:
      labels:
        app: kube-apiserver
        clusterID: acme
      annotations:
        planewright.io/config-hash: cf04273ba31ab2e12355890e1ebabc12
        planewright.io/restarted-at: "2027-01-04T10:00:00Z"
    spec:
      volumes:
      - name: keys
        secret:
          secretName: kube-apiserver-keys
          defaultMode: 416
      - name: serving
        secret:
          secretName: kube-apiserver-serving
          defaultMode: 416
      - name: etcd-client
        secret:
          secretName: etcd-client
          defaultMode: 416
      - name: files
        configMap:
          name: kube-apiserver-files
      - name: tunnel
        emptyDir: {}
      - name: metrics-pusher
        secret:
          secretName: kube-apiserver-metrics-pusher
          defaultMode: 416
      containers:
      - name: kube-apiserver
        image: mirror.example:5000/k8s/kube-apiserver:v1.34.3
        command:
        - kube-apiserver
        args:
        - --secure-port=6443
        - --tls-cert-file=/etc/kubernetes/serving/tls.crt
        - --tls-private-key-file=/etc/kubernetes/serving/tls.key
        - --client-ca-file=/etc/kubernetes/keys/ca.crt
        - --anonymous-auth=true
        - --enable-bootstrap-token-auth=true
        - --authorization-mode=Node,RBAC
        - --enable-admission-plugins=NodeRestriction
        - --etcd-servers=$(STORE_SERVERS)
        - --etcd-prefix=$(STORE_PREFIX)
        - --etcd-cafile=/etc/kubernetes/etcd/ca.crt
        - --etcd-certfile=/etc/kubernetes/etcd/tls.crt
        - --etcd-keyfile=/etc/kubernetes/etcd/tls.key
        - --encryption-provider-config=/etc/kubernetes/keys/encryption.yaml
        - --service-cluster-ip-range=$(SERVICE_CIDRS)
        - --endpoint-reconciler-type=none
        - --service-account-key-file=/etc/kubernetes/keys/token.pub
        - --service-account-signing-key-file=/etc/kubernetes/keys/token.key
        - --kubelet-client-certificate=/etc/kubernetes/keys/kubelet-client.crt
        - --kubelet-client-key=/etc/kubernetes/keys/kubelet-client.key
        - --kubelet-preferred-address-types=InternalIP,ExternalIP,Hostname
        - --proxy-client-cert-file=/etc/kubernetes/keys/front-proxy-client.crt
        - --proxy-client-key-file=/etc/kubernetes/keys/front-proxy-client.key
        - --requestheader-client-ca-file=/etc/kubernetes/keys/front-proxy-ca.crt
        - --requestheader-allowed-names=front-proxy-client
        - --requestheader-username-headers=X-Remote-User
        - --requestheader-group-headers=X-Remote-Group
        - --requestheader-extra-headers-prefix=X-Remote-Extra-
        - --enable-aggregator-routing=true
        - --audit-policy-file=/etc/kubernetes/config/audit-policy.yaml
        - --audit-log-path=-
        - --allow-privileged=true
        - --profiling=false
        - --shutdown-delay-duration=5s
        - --shutdown-send-retry-after=true
        - --service-account-issuer=https://kubernetes.default.svc.$(DNS_DOMAIN)
        - --service-account-jwks-uri=https://kubernetes.default.svc.$(DNS_DOMAIN)/openid/v1/jwks
        - --authentication-config=/etc/kubernetes/config/authentication.yaml
        - --egress-selector-config-file=/etc/kubernetes/config/egress.yaml
        - --max-requests-inflight=800
        env:
        - name: STORE_SERVERS
          valueFrom:
            configMapKeyRef:
              name: fixed-settings
              key: STORE_SERVERS
        - name: STORE_PREFIX
          valueFrom:
            configMapKeyRef:
              name: fixed-settings
              key: STORE_PREFIX
        - name: SERVICE_CIDRS
          valueFrom:
            configMapKeyRef:
              name: fixed-settings
              key: SERVICE_CIDRS
        - name: DNS_DOMAIN
          valueFrom:
            configMapKeyRef:
              name: fixed-settings
              key: DNS_DOMAIN
        resources:
          limits:
            memory: "8Gi"
          requests:
            cpu: "1"
            memory: "2Gi"
        volumeMounts:
        - name: keys
          readOnly: true
          mountPath: /etc/kubernetes/keys/
        - name: serving
          readOnly: true
          mountPath: /etc/kubernetes/serving/
        - name: etcd-client
          readOnly: true
          mountPath: /etc/kubernetes/etcd/
        - name: files
          readOnly: true
          mountPath: /etc/kubernetes/config/
        - name: tunnel
          mountPath: /run/konnectivity/
        livenessProbe:
          httpGet:
            path: "/livez?exclude=etcd"
            port: 6443
            scheme: HTTPS
          timeoutSeconds: 15
          periodSeconds: 10
          failureThreshold: 8
        readinessProbe:
          httpGet:
            path: /readyz
            port: 6443
            scheme: HTTPS
          timeoutSeconds: 5
          periodSeconds: 5
        startupProbe:
          httpGet:
            path: /readyz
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
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
      - name: konnectivity-server
        image: mirror.example:5000/k8s/kas-network-proxy/proxy-server:v0.36.0
        command:
        - /proxy-server
        args:
        - --uds-name=/run/konnectivity/socket
        - --server-port=0
        - --server-count=3
        - --cluster-cert=/etc/kubernetes/serving/tls.crt
        - --cluster-key=/etc/kubernetes/serving/tls.key
        - --kubeconfig=/etc/kubernetes/serving/kubeconfig
        - --agent-namespace=kube-system
        - --agent-service-account=konnectivity-agent
        - --authentication-audience=system:konnectivity-server
        - --proxy-strategies=destHost,default
        - --keepalive-time=1m
        - --kubeconfig-qps=100
        - --kubeconfig-burst=200
        resources:
          requests:
            cpu: "10m"
            memory: "32Mi"
        volumeMounts:
        - name: serving
          readOnly: true
          mountPath: /etc/kubernetes/serving/
        - name: tunnel
          mountPath: /run/konnectivity/
        livenessProbe:
          httpGet:
            path: /healthz
            port: 8092
            scheme: HTTP
          timeoutSeconds: 15
          periodSeconds: 10
          failureThreshold: 8
        lifecycle:
          preStop:
            sleep:
              seconds: 5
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
        - --destination-path=/api/v1/namespaces/planewright-metrics/services/push-gateway:http/proxy/metrics/job/kube-apiserver
        - --kubeconfig=/etc/metrics-pusher/kubeconfig
        - --frequency=30s
        - --source-path=/metrics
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
      terminationGracePeriodSeconds: 70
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
                  app: kube-apiserver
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
  revisionHistoryLimit: 2
