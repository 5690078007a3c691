# Lets the service apply clusters to the cluster that it runs in.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- roles.yaml
- admission.yaml
patches:
- target: {kind: Deployment, name: planewright}
  patch: |
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: --in-cluster}
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: --service-account=$(NAMESPACE)/planewright-service}
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: --namespace-role=planewright-namespace}
