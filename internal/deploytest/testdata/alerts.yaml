rule_files: [rules.yaml]
tests:
- name: a killed replica's group raises its own alert and no other
  interval: 1m
  input_series:
  - {series: 'push_time_seconds{job="planewright", instance="live"}', values: 0+60x90}
  - {series: 'planewright_fleet_survey_timestamp_seconds{instance="live"}', values: 0+60x90}
  - {series: 'planewright_clusters{instance="live", state="Progressing"}', values: 0x90}
  - {series: 'planewright_certificate_earliest_expiry_timestamp_seconds{instance="live"}', values: 9000000x90}
  - {series: 'push_time_seconds{job="planewright", instance="killed"}', values: 0x90}
  - {series: 'planewright_fleet_survey_timestamp_seconds{instance="killed"}', values: 0x90}
  - {series: 'planewright_clusters{instance="killed", state="Progressing"}', values: 1x90}
  - {series: 'planewright_certificate_earliest_expiry_timestamp_seconds{instance="killed"}', values: 1000x90}
  promql_expr_test:
  - expr: count by (alertname, instance) (ALERTS)
    eval_time: 80m
    exp_samples:
    - {labels: '{alertname="PlanewrightReplicaStoppedPushing", instance="killed"}', value: 1}
- name: an ailing fleet and service
  interval: 1m
  input_series:
  - {series: 'push_time_seconds{job="planewright", instance="live"}', values: 0+60x90}
  - {series: 'planewright_fleet_survey_timestamp_seconds{instance="live"}', values: 0+60x90}
  - {series: 'planewright_clusters{instance="live", state="Progressing"}', values: 1x90}
  - {series: 'planewright_certificate_earliest_expiry_timestamp_seconds{instance="live"}', values: 86400x90}
  - {series: 'planewright_http_requests_total{instance="live", code="502"}', values: 0+10x90}
  - {series: 'planewright_http_requests_total{instance="live", code="429"}', values: 0+10x90}
  promql_expr_test:
  - expr: count by (alertname) (ALERTS{alertstate="firing"})
    eval_time: 80m
    exp_samples:
    - {labels: '{alertname="PlanewrightCertificateExpiring"}', value: 1}
    - {labels: '{alertname="PlanewrightClustersNotReady"}', value: 1}
    - {labels: '{alertname="PlanewrightErrors"}', value: 1}
    - {labels: '{alertname="PlanewrightOverloaded"}', value: 1}
- name: nothing pushes or surveys any more
  interval: 1m
  input_series:
  - {series: 'planewright_fleet_survey_timestamp_seconds{instance="killed"}', values: 0x30}
  promql_expr_test:
  - expr: count by (alertname) (ALERTS{alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - {labels: '{alertname="PlanewrightDown"}', value: 1}
    - {labels: '{alertname="PlanewrightSurveyFailing"}', value: 1}
