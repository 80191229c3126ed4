# kubectl create secret generic oncegate --from-file=admin-token --from-file=redis-url
# helm install oncegate deploy/helm/oncegate -f deploy/helm/example-values.yaml
# kubectl exec deployment/oncegate -- oncegate store accept    # once, for a Redis that is new
replicas: 2
existingSecret: oncegate
serviceMonitor:
  enabled: true
networkPolicy:
  callers:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: billing}}
config:
  store:
    redis: ${file:/run/secrets/oncegate/redis-url}
  upstreams:
    payments:
      preset: stripe
      listen: 0.0.0.0:8081
