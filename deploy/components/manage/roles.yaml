# What the service may do everywhere. It includes no Secret, and admission.yaml confines the writes.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: planewright-service
rules:
- {apiGroups: [""], resources: [namespaces], verbs: [get, list, create, patch, delete]}
- {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [get, create]}
- {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], resourceNames: [planewright-namespace], verbs: [bind]}
- {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [list]}
- {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: [list]}
# The list of clusters reads all namespaces at once, and a plan or a status may
# be asked of a cluster that kubectl applied, where the service is not bound.
- {apiGroups: [""], resources: [configmaps], verbs: [get, list]}
- {apiGroups: [""], resources: [services, pods, persistentvolumeclaims, events], verbs: [list]}
- {apiGroups: [apps], resources: [deployments, statefulsets], verbs: [list]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get]}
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
- {apiGroups: [""], resources: [pods], verbs: [get, list, watch, create, update, patch]}
- {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get, list, watch, patch]}
