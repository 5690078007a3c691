---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: cluster-version-operator
  namespace: master-43e2
  labels:
    app: cluster-version-operator
    planewright.io/cluster: "43e2"
spec:
  replicas: 1
  selector:
    matchLabels:
      k8s-app: cluster-version-operator
  template:
    metadata:
      labels:
        clusterID: "43e2"
        k8s-app: cluster-version-operator
      annotations:
        openshift.io/restartedAt: "2027-01-04T10:00:00Z"
    spec:
      volumes:
      - name: work
        emptyDir: {}
      - name: etc-cvo-updatepayloads
        emptyDir: {}
      - name: kubeconfig
        secret:
          secretName: service-network-admin-kubeconfig
          defaultMode: 416
      - name: serving-cert
        secret:
          secretName: cluster-version-operator
          defaultMode: 416
      - name: config
        configMap:
          name: cluster-version-operator
      containers:
      - name: cluster-version-operator
        image: quay.io/openshift-release-dev/ocp-release:4.17.3-x86_64
        command:
        - cluster-version-operator
        args:
        - start
        - --release-image=quay.io/openshift-release-dev/ocp-release:4.17.3-x86_64
        - --enable-auto-update=false
        - --kubeconfig=/etc/openshift/kubeconfig/kubeconfig
        - --listen=127.0.0.1:9099
        - --serving-cert-file=/etc/tls/serving-cert/server.crt
        - --serving-key-file=/etc/tls/serving-cert/server.key
        - --v=4
        env:
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: spec.nodeName
        - name: CLUSTER_PROFILE
          value: ibm-cloud-managed
        - name: API_SERVERS_ROLLED_OUT
          valueFrom:
            configMapKeyRef:
              name: keeper-status
              key: rolled-out-4.17
        resources:
          limits:
            memory: "500Mi"
          requests:
            cpu: "12m"
            memory: "50Mi"
        volumeMounts:
        - name: etc-cvo-updatepayloads
          readOnly: true
          mountPath: /etc/cvo/updatepayloads
        - name: kubeconfig
          readOnly: true
          mountPath: /etc/openshift/kubeconfig
        - name: serving-cert
          readOnly: true
          mountPath: /etc/tls/serving-cert
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          runAsUser: 1000
          readOnlyRootFilesystem: false
          allowPrivilegeEscalation: false
      - name: metrics-pusher
        image: localhost/planewright:latest
        command:
        - planewright
        - metrics-pusher
        args:
        - --destination-path=/api/v1/namespaces/openshift-roks-metrics/services/push-gateway:http/proxy/metrics/job/cluster-version-operator
        - --kubeconfig=/etc/openshift/kubeconfig/kubeconfig
        - --frequency=30s
        - --source-url=https://localhost:9099/metrics
        - --client-ca-file=/etc/kubernetes/config/initial-ca.crt
        resources:
          requests:
            cpu: "1m"
            memory: "15Mi"
        volumeMounts:
        - name: kubeconfig
          readOnly: true
          mountPath: /etc/openshift/kubeconfig
        - name: config
          readOnly: true
          mountPath: /etc/kubernetes/config
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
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
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  revisionHistoryLimit: 2
