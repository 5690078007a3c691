---
kind: EndpointSlice
apiVersion: discovery.k8s.io/v1
metadata:
  name: kubernetes
  namespace: default
  labels:
    endpointslice.kubernetes.io/managed-by: planewright.io
    kubernetes.io/service-name: kubernetes
addressType: IPv4
endpoints:
- addresses:
  - ""
  conditions:
    ready: true
ports:
- name: https
  protocol: TCP
  port: 6443
