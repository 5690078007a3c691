---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: planewright:admins
subjects:
- kind: Group
  apiGroup: rbac.authorization.k8s.io
  name: planewright:admins
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-admin
---
kind: ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: planewright:viewers
subjects:
- kind: Group
  apiGroup: rbac.authorization.k8s.io
  name: planewright:viewers
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
