# What the service may do everywhere. It includes no Secret, and admission.yaml confines the writes.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: planewright-service
rules:
- {apiGroups: [""], resources: [namespaces], verbs: [get, list, create, patch, delete]}
- {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [get, list, create]}
- {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], resourceNames: [planewright-namespace], verbs: [bind]}
- {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [get, list]}
- {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: [get, list]}
# Plans and the list of clusters read namespaces in which the service is not bound.
- {apiGroups: [""], resources: [configmaps, services, serviceaccounts, pods, persistentvolumeclaims, events], verbs: [get, list]}
- {apiGroups: [apps], resources: [deployments, statefulsets], verbs: [get, list]}
- {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [get, list]}
- {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [get, list]}
- {apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [get, list]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: planewright-service
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: planewright-service}
subjects:
- {kind: ServiceAccount, name: planewright-service, namespace: planewright}
---
# What the service binds to itself in each cluster's namespace. It must hold every
# right that it grants there, to the keeper and to OpenShift's operators.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: planewright-namespace
rules:
- apiGroups: [""]
  resources: [secrets, configmaps, services, serviceaccounts]
  verbs: &all [get, list, watch, create, update, patch, delete]
- {apiGroups: [apps], resources: [deployments, statefulsets], verbs: *all}
- {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: *all}
- {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: *all}
- {apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: *all}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: *all}
- {apiGroups: [""], resources: [pods], verbs: [get, list, watch, patch]}
- {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get, list, watch]}
