# Planewright with no rights over clusters: it renders, and something else applies.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../../base
