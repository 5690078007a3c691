name: openshift-router
requires:
- ingresscontrollers.operator.openshift.io
after:
- openshift-base
---
kind: IngressController
apiVersion: operator.openshift.io/v1
metadata:
  name: default
  namespace: openshift-ingress-operator
  annotations:
    planewright.io/allow-drift: "true"
    planewright.io/keep: "true"
spec:
  endpointPublishingStrategy:
    type: LoadBalancerService
    loadBalancer:
      scope: External
  nodePlacement:
    tolerations:
    - key: dedicated
      value: edge
