image:
  repository: oncegate   # where you pushed the image of deploy/Dockerfile
  tag: ""                # the chart's appVersion if empty
  pullPolicy: IfNotPresent
  pullSecrets: []

# More than one needs config.store.redis.
replicas: 1

# The gateway's configuration file. The chart sets listen, admin and store.path. A change restarts the pods one by
# one, so try it with `oncegate check --against` first. An upstream with a `listen` of its own, such as 0.0.0.0:8081,
# gets that port on the Service.
config:
  log: {format: json}
  # store:
  #   redis: ${file:/run/secrets/oncegate/redis-url}
  #   acks: {replicas: 1}
  upstreams: {}

# Each entry of the Secret becomes a file in /run/secrets/oncegate. It must have `admin-token`.
# Name a Secret of your own, or give the entries here.
existingSecret: ""
secrets: {}

# Time for the Service to stop choosing a pod, before its drain begins.
preStopSeconds: 5
# At least the drain that `oncegate check` prints. The pod's grace period is the sum of the two.
drainSeconds: 150

# The embedded store's volume, used without config.store.redis. It outlives the release.
persistence:
  size: 10Gi
  storageClass: ""       # block storage, not NFS; the cluster's default if empty

# With more than one replica.
podDisruptionBudget:
  maxUnavailable: 1

# For the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}

# The heap is half of the memory limit.
resources:
  requests: {cpu: 500m, memory: 768Mi}
  limits: {memory: 768Mi}

env: []
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
