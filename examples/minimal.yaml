# The smallest spec: three replicas of everything, behind a load balancer.
kubernetes:
  version: v1.34.3
endpoint:
  host: api.acme.example
