# One replica of everything, on a node port: for a laptop or a test.
kubernetes:
  version: v1.34.3
endpoint:
  host: 192.0.2.10 # an address of a management node
  type: NodePort
  port: 30443 # konnectivity takes the next one
replicas: 1
