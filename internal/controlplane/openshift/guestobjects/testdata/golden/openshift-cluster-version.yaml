name: openshift-cluster-version
requires:
- clusterversions.config.openshift.io
fills:
- object:
    apiVersion: config.openshift.io/v1
    kind: ClusterVersion
    name: version
  path:
  - spec
  - clusterID
  from:
    secret: cluster-secrets
    key: cluster-uuid
  keepLive: true
---
kind: ClusterVersion
apiVersion: config.openshift.io/v1
metadata:
  name: version
  annotations:
    planewright.io/create-only: "true"
    planewright.io/keep: "true"
spec: {}
