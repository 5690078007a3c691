# A Pushgateway that both replicas push to, with what Prometheus and Grafana need.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- pushgateway.yaml
- rules.yaml
configMapGenerator:
- name: planewright-dashboard
  namespace: planewright
  files: [planewright.json]
  options:
    disableNameSuffixHash: true
    labels: {grafana_dashboard: "1"}
patches:
- target: {kind: Deployment, name: planewright}
  patch: |
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--pushgateway=http://pushgateway:9091"}
