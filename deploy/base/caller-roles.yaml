# Roles for callers, which only a ClusterRoleBinding can grant. None is bound here.
# The proxy asks for create on POST, get on GET, update on PUT and delete on DELETE.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: planewright-render
rules:
- {verbs: [create], nonResourceURLs: [/clusters/*, /addons/*]}
- {verbs: [get], nonResourceURLs: [/addons, /openapi.yaml]}
---
# Whoever may apply a spec can make itself the administrator of that cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: planewright-operate
rules:
- {verbs: [create], nonResourceURLs: [/clusters/*, /addons/*, /plans/*]}
- {verbs: [get], nonResourceURLs: [/clusters, /clusters/*, /addons, /openapi.yaml]}
- {verbs: [update, delete], nonResourceURLs: [/clusters/*]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: planewright-credentials
rules:
- {verbs: [create, delete], nonResourceURLs: [/credentials/*]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: planewright-purge
rules:
- {verbs: [delete], nonResourceURLs: [/data/*]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: planewright-metrics
rules:
- {verbs: [get], nonResourceURLs: [/metrics]}
