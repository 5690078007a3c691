name: openshift-image-registry
requires:
- configs.imageregistry.operator.openshift.io
fills:
- object:
    apiVersion: imageregistry.operator.openshift.io/v1
    kind: Config
    name: cluster
  path:
  - spec
  - httpSecret
  from:
    secret: cluster-secrets
    key: registry-http-secret
  keepLive: true
---
kind: Config
apiVersion: imageregistry.operator.openshift.io/v1
metadata:
  name: cluster
  annotations:
    planewright.io/create-only: "true"
    planewright.io/keep: "true"
  finalizers:
  - imageregistry.operator.openshift.io/finalizer
spec:
  managementState: Managed
  replicas: 1
  logging: 2
  storage:
    emptyDir: {}
