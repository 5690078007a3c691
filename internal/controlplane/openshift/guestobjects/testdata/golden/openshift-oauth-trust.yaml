name: openshift-oauth-trust
after:
- openshift-base
fills:
- object:
    apiVersion: v1
    kind: ConfigMap
    namespace: openshift-config-managed
    name: oauth-serving-cert
  path:
  - data
  - ca-bundle.crt
  from:
    configMap: oauth-openshift
    key: ca.crt
---
kind: ConfigMap
apiVersion: v1
metadata:
  name: oauth-serving-cert
  namespace: openshift-config-managed
