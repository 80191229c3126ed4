# The rules expect the scrape job to be named oncegate. `runbook` is a path in the checkout or tarball.
# A counter's series begins at its first event, which increase() misses; the `unless ... offset` halves catch it.
groups:
  - name: oncegate
    rules:
      - alert: OncegateUnknownRecords
        expr: max by (upstream) (oncegate_oldest_unknown_age_seconds) > 900
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "A request to {{ $labels.upstream }} has had an unknown outcome for over 15 minutes"
          runbook: docs/runbook.md#unknown-records
      - alert: OncegateStoreUnavailable
        expr: oncegate_store_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot claim new keys"
          runbook: docs/runbook.md#store-unavailable
      - alert: OncegateStoreRefusing
        expr: sum by (instance) (rate(oncegate_requests_total{outcome="store_unavailable"}[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} keeps refusing requests because of its store"
          runbook: docs/runbook.md#store-unavailable
      - alert: OncegateBreakerOpen
        expr: max by (upstream) (oncegate_breaker_state{state!="closed"}) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "New keys for {{ $labels.upstream }} are paused"
          runbook: docs/runbook.md#breaker-open
      - alert: OncegateChangingKeys
        expr: |
          sum by (upstream, route) (increase(oncegate_changed_keys_total[10m])) > 0
          or sum by (upstream, route) (oncegate_changed_keys_total unless oncegate_changed_keys_total offset 10m) > 0
        labels: {severity: warning}
        annotations:
          summary: "A request on {{ $labels.route }} of {{ $labels.upstream }} came again under another key"
          runbook: docs/runbook.md#changing-keys
      - alert: OncegateOverloaded
        expr: sum by (instance) (rate(oncegate_requests_total{outcome="overloaded"}[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps refusing requests at one of its limits"
          runbook: docs/runbook.md#overloaded
      - alert: OncegateUnrecordedAnswers
        expr: |
          sum by (instance) (increase(oncegate_requests_total{outcome="unrecorded"}[10m])) > 0
          or sum by (instance) (oncegate_requests_total{outcome="unrecorded"} unless oncegate_requests_total{outcome="unrecorded"} offset 10m) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} gave out answers that it had not recorded"
          runbook: docs/runbook.md#unrecorded-answers
      - alert: OncegateDown
        expr: up{job="oncegate"} == 0 or absent(up{job="oncegate"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A gateway does not answer, or none is being scraped"
          runbook: docs/runbook.md#gateway-down
      - alert: OncegateReloadRefused
        expr: oncegate_config_last_reload_successful == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} runs an older configuration than its file holds"
          runbook: docs/runbook.md#reload-refused
