{{- if not .Values.existingSecret }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "oncegate.name" . }}
  labels: {{- include "oncegate.labels" . | nindent 4 }}
data:
  {{- range $name, $value := .Values.secrets }}
  {{ $name | quote }}: {{ toString $value | b64enc }}
  {{- end }}
{{- end }}
