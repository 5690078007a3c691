# Operate the cluster acme and get its credentials, and nothing else.
# Keep the slash before each *: /clusters/acme* would grant acme2 as well.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: planewright-cluster-acme
rules:
- {verbs: [create, get, update, delete], nonResourceURLs: [/clusters/acme/*]}
- {verbs: [create], nonResourceURLs: [/plans/acme]}
- {verbs: [create, delete], nonResourceURLs: [/credentials/acme/*]}
