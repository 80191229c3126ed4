# kubectl create secret generic oncegate --from-file=admin-token --from-file=redis-url
# helm install oncegate deploy/helm/oncegate -f deploy/helm/example-values.yaml
replicas: 2
existingSecret: oncegate
serviceMonitor:
  enabled: true
config:
  store:
    redis: ${file:/run/secrets/oncegate/redis-url}
    acks: {replicas: 1}
  upstreams:
    payments:
      preset: stripe
      listen: 0.0.0.0:8081
