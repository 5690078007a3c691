apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- namespace.yaml
- account.yaml
- caller-roles.yaml
- deployment.yaml
- network.yaml
configurations:
- image-fields.yaml
