apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: planewright
  namespace: planewright
spec:
  groups:
  - name: planewright
    rules:
    # A gateway keeps the group of a replica that was killed, so fleet figures come only from fresh surveys.
    - record: planewright:fresh_survey
      expr: time() - planewright_fleet_survey_timestamp_seconds < 300
    - record: planewright:clusters
      expr: max by (state) (planewright_clusters and on (instance) planewright:fresh_survey)
    - record: planewright:certificate_seconds_left
      expr: min(planewright_certificate_earliest_expiry_timestamp_seconds > 0 and on (instance) planewright:fresh_survey) - time()

    - alert: PlanewrightDown
      expr: absent(time() - push_time_seconds{job="planewright"} < 120)
      for: 5m
      labels: {severity: critical}
      annotations:
        summary: No replica of Planewright pushes metrics.
        description: The service or its Pushgateway is down. Hosted clusters keep running, but cannot be changed through the service.
    - alert: PlanewrightReplicaStoppedPushing
      expr: time() - push_time_seconds{job="planewright"} > 300
      for: 10m
      labels: {severity: info}
      annotations:
        summary: Replica {{ $labels.instance }} has stopped pushing.
        description: If its pod is gone, send DELETE /metrics/job/planewright/instance/{{ $labels.instance }} to the Pushgateway.
    - alert: PlanewrightErrors
      expr: |
        sum(rate(planewright_http_requests_total{code=~"5.."}[5m])) / sum(rate(planewright_http_requests_total[5m])) > 0.05
      for: 10m
      labels: {severity: warning}
      annotations:
        summary: "{{ $value | humanizePercentage }} of calls fail."
        description: The audit lines name the calls and their causes.
    - alert: PlanewrightOverloaded
      expr: |
        sum(rate(planewright_http_requests_total{code="429"}[5m])) / sum(rate(planewright_http_requests_total[5m])) > 0.05
      for: 10m
      labels: {severity: warning}
      annotations:
        summary: "{{ $value | humanizePercentage }} of calls are turned away."
        description: Add replicas, or raise --max-renders or --max-operations.
    - alert: PlanewrightSurveyFailing
      expr: count(planewright_fleet_survey_timestamp_seconds) unless count(planewright:fresh_survey)
      for: 10m
      labels: {severity: warning}
      annotations:
        summary: Planewright cannot list its clusters.
        description: Until it can, the alerts on clusters and certificates cannot fire.
    - alert: PlanewrightClustersNotReady
      expr: sum(planewright:clusters{state=~"Incomplete|Progressing"}) > 0
      for: 1h
      labels: {severity: warning}
      annotations:
        summary: For an hour there has always been a cluster that is not ready.
        description: GET /clusters says which, and GET /clusters/ID/status why.
    - alert: PlanewrightCertificateExpiring
      expr: planewright:certificate_seconds_left < 7 * 86400
      for: 15m
      labels: {severity: critical}
      annotations:
        summary: A cluster's certificate expires in {{ $value | humanizeDuration }}.
        description: Renew it if you supplied it; otherwise its keeper should have. Lower this threshold if a cluster has a certificateLifetime under 21 days.
