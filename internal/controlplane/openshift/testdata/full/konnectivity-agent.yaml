---
kind: PodDisruptionBudget
apiVersion: policy/v1
metadata:
  name: konnectivity-agent
  namespace: master-43e2
  labels:
    planewright.io/cluster: "43e2"
spec:
  selector:
    matchLabels:
      app: konnectivity-agent
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: konnectivity-agent
  namespace: master-43e2
  labels:
    app: konnectivity-agent
    planewright.io/cluster: "43e2"
spec:
  replicas: 3
  selector:
    matchLabels:
      app: konnectivity-agent
  template:
    metadata:
      labels:
        app: konnectivity-agent
        clusterID: "43e2"
      annotations:
        openshift.io/restartedAt: "2027-01-04T10:00:00Z"
    spec:
      volumes:
      - name: konnectivity-ca
        configMap:
          name: konnectivity-ca-bundle
      - name: agent-certs
        secret:
          secretName: konnectivity-agent
          defaultMode: 416
      containers:
      - name: konnectivity-agent
        image: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:5ee69c788a96e0d643a92f53a958635921c835de47b768fbf8400e4c1f98cd9e
        command:
        - /bin/proxy-agent
        args:
        - --logtostderr=true
        - --ca-cert=/etc/konnectivity/ca/ca.crt
        - --agent-cert=/etc/konnectivity/agent/tls.crt
        - --agent-key=/etc/konnectivity/agent/tls.key
        - --proxy-server-host=konnectivity-server.master-43e2.svc
        - --proxy-server-port=8091
        - --health-server-port=8093
        - "--agent-identifiers=host=$(OPENSHIFT_APISERVER_SERVICE_HOST)&host=$(OPENSHIFT_OAUTH_APISERVER_SERVICE_HOST)"
        - --keepalive-time=30s
        - --probe-interval=5s
        - --sync-interval=5s
        - --sync-interval-cap=30s
        - --v=3
        env:
        - name: API_SERVERS_ROLLED_OUT
          valueFrom:
            configMapKeyRef:
              name: keeper-status
              key: rolled-out-4.17
        resources:
          requests:
            cpu: "40m"
            memory: "25Mi"
        volumeMounts:
        - name: konnectivity-ca
          readOnly: true
          mountPath: /etc/konnectivity/ca
        - name: agent-certs
          readOnly: true
          mountPath: /etc/konnectivity/agent
        livenessProbe:
          httpGet:
            path: /healthz
            port: 8093
            scheme: HTTP
          timeoutSeconds: 15
          periodSeconds: 10
          failureThreshold: 8
        readinessProbe:
          httpGet:
            path: /readyz
            port: 8093
            scheme: HTTP
          timeoutSeconds: 5
          periodSeconds: 5
        startupProbe:
          httpGet:
            path: /healthz
            port: 8093
            scheme: HTTP
          timeoutSeconds: 5
          periodSeconds: 5
          failureThreshold: 60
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
                  app: konnectivity-agent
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
      enableServiceLinks: true
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: konnectivity-agent
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: konnectivity-agent
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  revisionHistoryLimit: 2
