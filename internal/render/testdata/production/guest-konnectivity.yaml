---
kind: ServiceAccount
apiVersion: v1
metadata:
  name: konnectivity-agent
  namespace: kube-system
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: system:konnectivity-server
subjects:
- kind: User
  apiGroup: rbac.authorization.k8s.io
  name: system:konnectivity-server
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:auth-delegator
---
kind: DaemonSet
apiVersion: apps/v1
metadata:
  name: konnectivity-agent
  namespace: kube-system
spec:
  selector:
    matchLabels:
      k8s-app: konnectivity-agent
  template:
    metadata:
      labels:
        k8s-app: konnectivity-agent
    spec:
      volumes:
      - name: token
        projected:
          sources:
          - serviceAccountToken:
              audience: system:konnectivity-server
              path: token
      containers:
      - name: konnectivity-agent
        image: mirror.example:5000/k8s/kas-network-proxy/proxy-agent:v0.36.0
        command:
        - /proxy-agent
        args:
        - --proxy-server-host=api.acme.example
        - --proxy-server-port=8132
        - --ca-cert=/var/run/secrets/kubernetes.io/serviceaccount/ca.crt
        - --service-account-token-path=/var/run/secrets/konnectivity/token
        - --agent-identifiers=host=$(HOST_IP)
        - --keepalive-time=1m
        env:
        - name: HOST_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.hostIP
        resources:
          requests:
            cpu: "10m"
            memory: "32Mi"
        volumeMounts:
        - name: token
          readOnly: true
          mountPath: /var/run/secrets/konnectivity/
        livenessProbe:
          httpGet:
            path: /healthz
            port: 8093
            scheme: HTTP
          timeoutSeconds: 15
          periodSeconds: 10
          failureThreshold: 8
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
      nodeSelector:
        kubernetes.io/os: linux
      serviceAccountName: konnectivity-agent
      hostNetwork: true
      securityContext:
        runAsUser: 65532
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      tolerations:
      - operator: Exists
      priorityClassName: system-node-critical
  updateStrategy:
    type: RollingUpdate
