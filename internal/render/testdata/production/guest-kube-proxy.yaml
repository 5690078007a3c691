---
kind: ServiceAccount
apiVersion: v1
metadata:
  name: kube-proxy
  namespace: kube-system
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: kube-proxy-kubeconfig
  namespace: kube-system
data:
  kubeconfig.conf: |
    kind: Config
    apiVersion: v1
    clusters:
    - name: default
      cluster:
        server: https://api.acme.example:443
        certificate-authority: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
    users:
    - name: default
      user:
        tokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
    contexts:
    - name: default
      context:
        cluster: default
        user: default
    current-context: default
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: planewright:node-proxier
subjects:
- kind: ServiceAccount
  name: kube-proxy
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:node-proxier
---
kind: DaemonSet
apiVersion: apps/v1
metadata:
  name: kube-proxy
  namespace: kube-system
spec:
  selector:
    matchLabels:
      k8s-app: kube-proxy
  template:
    metadata:
      labels:
        k8s-app: kube-proxy
      annotations:
        planewright.io/config-hash: "4926e70d686252c694db50d20fcc2c07"
    spec:
      volumes:
      - name: config
        configMap:
          name: kube-proxy-kubeconfig
      - name: lock
        hostPath:
          path: /run/xtables.lock
          type: FileOrCreate
      - name: modules
        hostPath:
          path: /lib/modules
      containers:
      - name: kube-proxy
        image: mirror.example:5000/k8s/kube-proxy:v1.34.3
        command:
        - kube-proxy
        args:
        - --kubeconfig=/var/lib/kube-proxy/kubeconfig.conf
        - --hostname-override=$(NODE_NAME)
        - --cluster-cidr=10.128.0.0/14,fd00:10:128::/48
        - --conntrack-max-per-core=0
        env:
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: spec.nodeName
        resources:
          requests:
            cpu: "25m"
            memory: "64Mi"
        volumeMounts:
        - name: config
          readOnly: true
          mountPath: /var/lib/kube-proxy/
        - name: lock
          mountPath: /run/xtables.lock
        - name: modules
          readOnly: true
          mountPath: /lib/modules
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          privileged: true
          readOnlyRootFilesystem: false
          allowPrivilegeEscalation: true
      nodeSelector:
        kubernetes.io/os: linux
      serviceAccountName: kube-proxy
      hostNetwork: true
      tolerations:
      - operator: Exists
      priorityClassName: system-node-critical
  updateStrategy:
    type: RollingUpdate
