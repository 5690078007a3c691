---
kind: Deployment
apiVersion: apps/v1
metadata:
  name: manifests-bootstrapper
  namespace: master-43e2
  labels:
    app: manifests-bootstrapper
    planewright.io/cluster: "43e2"
spec:
  replicas: 1
  selector:
    matchLabels:
      app: manifests-bootstrapper
  template:
    metadata:
      labels:
        app: manifests-bootstrapper
        clusterID: "43e2"
      annotations:
        openshift.io/restartedAt: "2027-01-04T10:00:00Z"
    spec:
      volumes:
      - name: work
        emptyDir: {}
      - name: kubeconfig
        secret:
          secretName: service-network-admin-kubeconfig
          defaultMode: 416
      initContainers:
      - name: release-manifests
        image: quay.io/openshift-release-dev/ocp-release:4.17.3-x86_64
        command:
        - /bin/bash
        args:
        - "-c"
        - |
          set -eu
          mkdir -p /tmp/output/manifests /tmp/output/bootstrap
          /usr/bin/cluster-version-operator render --output-dir /tmp/output --release-image "$RELEASE_IMAGE"
          for file in /tmp/output/manifests/* /release-manifests/*machine-config*machineconfig*.crd.yaml; do
            case "$file" in
              *cluster-version-operator*deployment.yaml | *NoUpgrade.crd.yaml) ;;
              *) cp "$file" /work ;;
            esac
          done
        env:
        - name: RELEASE_IMAGE
          value: quay.io/openshift-release-dev/ocp-release:4.17.3-x86_64
        - name: API_SERVERS_ROLLED_OUT
          valueFrom:
            configMapKeyRef:
              name: keeper-status
              key: rolled-out-4.17
        resources:
          requests:
            cpu: "1m"
            memory: "16Mi"
        volumeMounts:
        - name: work
          mountPath: /work
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: false
          allowPrivilegeEscalation: false
      containers:
      - name: bootstrapper
        image: quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:451bccac0e3dacf74de0fa05d3434feb1ad88d8523b53d2a2bc6add98a8e02fc
        command:
        - /bin/bash
        args:
        - "-c"
        - |
          trap exit TERM
          set -eu
          oc create configmap openshift-global-ca --namespace openshift-controller-manager --dry-run=client --output yaml \
            --from-file ca-bundle.crt=/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem > /work/openshift-global-ca.yaml
          until oc apply --server-side --force-conflicts -f /work; do sleep 5; done
          touch /tmp/applied
          sleep infinity & wait
        env:
        - name: KUBECONFIG
          value: /etc/openshift/kubeconfig
        resources:
          requests:
            cpu: "1m"
            memory: "16Mi"
        volumeMounts:
        - name: work
          mountPath: /work
        - name: kubeconfig
          readOnly: true
          mountPath: /etc/openshift
        startupProbe:
          exec:
            command:
            - test
            - "-e"
            - /tmp/applied
          timeoutSeconds: 5
          periodSeconds: 5
          failureThreshold: 120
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
