apiVersion: 1
providers:
  - {name: Oncegate, type: file, options: {path: /etc/grafana/dashboards}}
