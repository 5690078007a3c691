name: openshift-configuration
requires:
- dnses.config.openshift.io
- infrastructures.config.openshift.io
- ingresses.config.openshift.io
- networks.config.openshift.io
- proxies.config.openshift.io
---
kind: Infrastructure
apiVersion: config.openshift.io/v1
metadata:
  name: cluster
  annotations:
    planewright.io/keep: "true"
spec:
  platformSpec:
    type: None
status:
  apiServerInternalURI: https://api.acme.example:6443
  apiServerURL: https://api.acme.example:6443
  etcdDiscoveryDomain: acme.example
  infrastructureName: kubernetes
  controlPlaneTopology: External
  infrastructureTopology: HighlyAvailable
  platform: None
  platformStatus:
    type: None
---
kind: DNS
apiVersion: config.openshift.io/v1
metadata:
  name: cluster
  annotations:
    planewright.io/keep: "true"
spec:
  baseDomain: acme.example
---
kind: Ingress
apiVersion: config.openshift.io/v1
metadata:
  name: cluster
  annotations:
    planewright.io/keep: "true"
spec:
  domain: apps.acme.example
---
kind: Network
apiVersion: config.openshift.io/v1
metadata:
  name: cluster
  annotations:
    planewright.io/allow-drift: "true"
    planewright.io/keep: "true"
spec:
  clusterNetwork:
  - cidr: "10.244.0.0/16"
    hostPrefix: 23
  serviceNetwork:
  - "10.96.0.0/16"
  networkType: OVNKubernetes
  externalIP:
    policy: {}
---
kind: Proxy
apiVersion: config.openshift.io/v1
metadata:
  name: cluster
  annotations:
    planewright.io/create-only: "true"
    planewright.io/keep: "true"
spec:
  trustedCA:
    name: ""
