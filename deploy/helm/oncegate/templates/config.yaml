# A Secret, because a configuration may hold a Redis password or a webhook's secret.
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "oncegate.name" . }}-config
  labels: {{- include "oncegate.labels" . | nindent 4 }}
data:
  oncegate.yaml: {{ include "oncegate.config" . | b64enc }}
