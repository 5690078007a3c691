---
kind: Role
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: planewright:cluster-info
  namespace: kube-public
rules:
- verbs:
  - get
  apiGroups:
  - ""
  resources:
  - configmaps
  resourceNames:
  - cluster-info
---
kind: Role
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: planewright:join-config
  namespace: kube-system
rules:
- verbs:
  - get
  apiGroups:
  - ""
  resources:
  - configmaps
  resourceNames:
  - kubeadm-config
  - kubelet-config
---
kind: ClusterRole
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: planewright:get-nodes
rules:
- verbs:
  - get
  apiGroups:
  - ""
  resources:
  - nodes
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: cluster-info
  namespace: kube-public
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: kubelet-config
  namespace: kube-system
  annotations:
    planewright.io/allow-drift: "true"
data:
  kubelet: |
    kind: KubeletConfiguration
    apiVersion: kubelet.config.k8s.io/v1beta1
    authentication:
      x509:
        clientCAFile: /etc/kubernetes/pki/ca.crt
    cgroupDriver: systemd
    clusterDNS:
    - "10.96.0.10"
    clusterDomain: cluster.local
    rotateCertificates: true
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: kubeadm-config
  namespace: kube-system
data:
  ClusterConfiguration: |
    kind: ClusterConfiguration
    apiVersion: kubeadm.k8s.io/v1beta4
    kubernetesVersion: v1.34.3
    controlPlaneEndpoint: api.acme.example:6443
    imageRepository: registry.k8s.io
    networking:
      dnsDomain: cluster.local
      serviceSubnet: "10.96.0.0/16"
---
kind: RoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: planewright:cluster-info
  namespace: kube-public
subjects:
- kind: User
  apiGroup: rbac.authorization.k8s.io
  name: system:anonymous
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: planewright:cluster-info
---
kind: RoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: planewright:join-config
  namespace: kube-system
subjects:
- kind: Group
  apiGroup: rbac.authorization.k8s.io
  name: system:bootstrappers:kubeadm:default-node-token
- kind: Group
  apiGroup: rbac.authorization.k8s.io
  name: system:nodes
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: planewright:join-config
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: planewright:get-nodes
subjects:
- kind: Group
  apiGroup: rbac.authorization.k8s.io
  name: system:bootstrappers:kubeadm:default-node-token
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: planewright:get-nodes
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: planewright:kubelet-bootstrap
subjects:
- kind: Group
  apiGroup: rbac.authorization.k8s.io
  name: system:bootstrappers:kubeadm:default-node-token
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:node-bootstrapper
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: planewright:approve-joins
subjects:
- kind: Group
  apiGroup: rbac.authorization.k8s.io
  name: system:bootstrappers:kubeadm:default-node-token
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:certificates.k8s.io:certificatesigningrequests:nodeclient
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: planewright:approve-renewals
subjects:
- kind: Group
  apiGroup: rbac.authorization.k8s.io
  name: system:nodes
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:certificates.k8s.io:certificatesigningrequests:selfnodeclient
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: planewright:kubelet-client
subjects:
- kind: User
  apiGroup: rbac.authorization.k8s.io
  name: kube-apiserver-kubelet-client
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:kubelet-api-admin
