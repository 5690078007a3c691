---
kind: ConfigMap
apiVersion: v1
metadata:
  name: route-controller-manager-config
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
data:
  config.yaml: |
    apiVersion: openshiftcontrolplane.config.openshift.io/v1
    dockerPullSecret:
      internalRegistryHostname: image-registry.openshift-image-registry.svc:5000
    ingress:
      ingressIPNetworkCIDR: ""
    kind: OpenShiftControllerManagerConfig
    kubeClientConfig:
      kubeConfig: /etc/kubernetes/secret/kubeconfig
    servingInfo:
      certFile: /etc/kubernetes/secret/server.crt
      keyFile: /etc/kubernetes/secret/server.key
      clientCA: /etc/kubernetes/config/serving-ca.crt
      cipherSuites:
      - TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
      - TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256
      - TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
      - TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384
      - TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305
      - TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305
      minTLSVersion: VersionTLS12
    build:
      buildDefaults:
        resources: {}
      imageTemplateFormat:
        format: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:523d8c3ce6260545aa1a6ab9460f254a92c09da72bc112c43e839cdae717a7bd
    deployer:
      imageTemplateFormat:
        format: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:9c735810b4c5144f4a1a5cf369f23a6c90588150ed480b6bcdbed63ce61da20a
    leaderElection:
      name: openshift-route-controllers
---
kind: PodDisruptionBudget
apiVersion: policy/v1
metadata:
  name: route-controller-manager
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  selector:
    matchLabels:
      app: route-controller-manager
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: route-controller-manager
  namespace: master-43e2
  labels:
    app: route-controller-manager
    planewright.io/cluster: "43e2"
spec:
  replicas: 2
  selector:
    matchLabels:
      app: route-controller-manager
  template:
    metadata:
      labels:
        app: route-controller-manager
        clusterID: "43e2"
      annotations:
        openshift.io/restartedAt: "2027-01-04T10:00:00Z"
        planewright.io/config-hash: b2a7607e1d67b7b1cea54ee083164db5
    spec:
      volumes:
      - name: secret
        secret:
          secretName: route-controller-manager
          defaultMode: 416
      - name: config
        configMap:
          name: route-controller-manager
      - name: rcmconfig
        configMap:
          name: route-controller-manager-config
      containers:
      - name: route-controller-manager
        image: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:d06001ed356f288bc731ff06ff009d0ff59124d5586ed97230bebd16a4f6ecd3
        command:
        - route-controller-manager
        args:
        - start
        - --config=/etc/kubernetes/rcmconfig/config.yaml
        - --kubeconfig=/etc/kubernetes/secret/kubeconfig
        - --namespace=openshift-route-controller-manager
        env:
        - name: POD_NAMESPACE
          value: openshift-route-controller-manager
        - name: POD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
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
        - name: rcmconfig
          readOnly: true
          mountPath: /etc/kubernetes/rcmconfig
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
            path: healthz
            port: 8443
            scheme: HTTPS
          timeoutSeconds: 5
          periodSeconds: 5
        startupProbe:
          httpGet:
            path: healthz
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
                  app: route-controller-manager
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
            app: route-controller-manager
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: route-controller-manager
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  minReadySeconds: 30
  revisionHistoryLimit: 2
