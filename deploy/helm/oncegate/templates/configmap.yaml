apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "oncegate.name" . }}
  labels: {{- include "oncegate.labels" . | nindent 4 }}
data:
  oncegate.yaml: | {{- include "oncegate.config" . | nindent 4 }}
