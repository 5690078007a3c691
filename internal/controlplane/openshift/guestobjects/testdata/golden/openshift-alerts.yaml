name: openshift-alerts
requires:
- prometheusrules.monitoring.coreos.com
after:
- openshift-base
---
kind: PrometheusRule
apiVersion: monitoring.coreos.com/v1
metadata:
  name: api-usage
  namespace: openshift-kube-apiserver
spec:
  groups:
  - name: pre-release-lifecycle
    rules:
    - alert: APIRemovedInNextReleaseInUse
      expr: "group by (group,version,resource,removed_release) (apiserver_requested_deprecated_apis{removed_release=\"1.31\"}) * on (group,version,resource) group_left () sum by (group,version,resource) ( rate(apiserver_request_total{system_client!=\"kube-controller-manager\",system_client!=\"cluster-policy-controller\"}[4h]) ) > 0"
      for: "1h"
      labels:
        namespace: openshift-kube-apiserver
        severity: info
      annotations:
        description: "Kubernetes {{ $labels.removed_release }} no longer serves {{ $labels.resource }}.{{ $labels.version }}.{{ $labels.group }}. Move its clients off it before upgrading; `oc get apirequestcounts {{ $labels.resource }}.{{ $labels.version }}.{{ $labels.group }} -o yaml` lists them."
        summary: "A client uses an API that the next release removes."
    - alert: APIRemovedInNextEUSReleaseInUse
      expr: "group by (group,version,resource,removed_release) (apiserver_requested_deprecated_apis{removed_release=~\"1.31\"}) * on (group,version,resource) group_left () sum by (group,version,resource) ( rate(apiserver_request_total{system_client!=\"kube-controller-manager\",system_client!=\"cluster-policy-controller\"}[4h]) ) > 0"
      for: "1h"
      labels:
        namespace: openshift-kube-apiserver
        severity: info
      annotations:
        description: "Kubernetes {{ $labels.removed_release }} no longer serves {{ $labels.resource }}.{{ $labels.version }}.{{ $labels.group }}. Move its clients off it before upgrading; `oc get apirequestcounts {{ $labels.resource }}.{{ $labels.version }}.{{ $labels.group }} -o yaml` lists them."
        summary: "A client uses an API that the next release with extended support removes."
---
kind: PrometheusRule
apiVersion: monitoring.coreos.com/v1
metadata:
  name: podsecurity
  namespace: openshift-kube-apiserver
spec:
  groups:
  - name: pod-security-violation
    rules:
    - alert: PodSecurityViolation
      expr: |
        sum(increase(pod_security_evaluations_total{decision="deny",mode="audit",resource="pod",ocp_namespace=""}[1d])) by (policy_level, ocp_namespace) > 0
      labels:
        namespace: openshift-kube-apiserver
        severity: info
      annotations:
        description: "In the last day, a pod in a user's namespace did not meet the {{ $labels.policy_level }} level. The API server's audit log names it."
        summary: "A pod failed its Pod Security audit."
    - alert: PodSecurityViolation
      expr: |
        sum(increase(pod_security_evaluations_total{decision="deny",mode="audit",resource="pod",ocp_namespace!=""}[1d])) by (policy_level, ocp_namespace) > 0
      labels:
        namespace: openshift-kube-apiserver
        severity: info
      annotations:
        description: "In the last day, a pod in the platform's namespace {{ $labels.ocp_namespace }} did not meet the {{ $labels.policy_level }} level. The API server's audit log names it."
        summary: "A pod failed its Pod Security audit."
