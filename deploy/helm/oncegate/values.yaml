image:
  repository: oncegate   # where you pushed the image of deploy/Dockerfile
  tag: ""                # the chart's appVersion if empty
  pullPolicy: IfNotPresent
  pullSecrets: []

# More than one needs config.store.redis.
replicas: 1

# The gateway's configuration file, which is kept in a Secret. The chart sets listen, admin.listen, admin.token and
# store.path. With Redis, store.id is NAMESPACE.RELEASE unless you set it. An upstream with a `listen` of its own, such
# as 0.0.0.0:8081, gets that port on the Service. A change restarts the pods one by one.
config:
  log: {format: json}
  # store:
  #   redis: ${file:/run/secrets/oncegate/redis-url}
  #   encryption_keys: ["${file:/run/secrets/oncegate/encryption-key}"]   # needed by `background`
  upstreams: {}

# Tokens from a refused start, for `oncegate run --accept`. Each covers one change.
accept: []

# Each entry of the Secret becomes a file in /run/secrets/oncegate. It must have `admin-token`, unless
# admin.sharedToken is false. Name a Secret of your own, or give the entries here.
existingSecret: ""
secrets: {}

admin:
  # False leaves only the tokens of config.admin.operators.
  sharedToken: true
  # A kubernetes.io/tls Secret, such as cert-manager writes, for TLS on port 9090. It sets config.admin.tls.
  tlsSecret: ""

# Who may connect. Each list holds the `from` entries of a NetworkPolicy, such as
#   - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: billing}}
networkPolicy:
  enabled: true
  callers: []            # the proxy's ports; the pods of this namespace if empty
  upstreams: {}          # by an upstream's name: who may reach its own port, in place of `callers`
  admin: []              # metrics, and with the token the admin API; the pods of every namespace if empty

# Time for the Service to stop choosing a pod, before its drain begins.
preStopSeconds: 5
# At least the drain that `oncegate check` prints. The pod's grace period is the sum of the two.
drainSeconds: 150

# The volume of the embedded store and the state folder, used without config.store.redis. It outlives the release.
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
  # With TLS. If empty, the ca.crt of admin.tlsSecret is trusted, for the name SERVICE.NAMESPACE.svc.
  tlsConfig: {}

# The heap is half of the memory limit.
resources:
  requests: {cpu: 500m, memory: 768Mi}
  limits: {memory: 768Mi}

env: []
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
