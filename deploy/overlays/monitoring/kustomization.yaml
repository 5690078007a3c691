# The default install with a Pushgateway, alerts and a dashboard. Needs the Prometheus operator's CRDs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../../base
components:
- ../../components/manage
- ../../components/monitoring
