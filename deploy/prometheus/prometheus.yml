# For deploy/compose. Add an `alerting` section to send the alerts somewhere.
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: oncegate
    static_configs:
      - targets: ["gateway-1:9090", "gateway-2:9090"]
