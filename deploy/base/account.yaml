apiVersion: v1
kind: ServiceAccount
metadata:
  name: planewright-service
  namespace: planewright
---
# kube-rbac-proxy asks the API server who a caller is and what it may do.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: planewright-proxy
rules:
- {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: planewright-proxy
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: planewright-proxy}
subjects:
- {kind: ServiceAccount, name: planewright-service, namespace: planewright}
