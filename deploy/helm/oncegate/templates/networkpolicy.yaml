{{- if include "oncegate.networkPolicy" . }}
{{- $policy := .Values.networkPolicy | default dict }}
{{- /* An empty `from` would admit everyone. */}}
{{- $callers := $policy.callers | default (list (dict "podSelector" dict)) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "oncegate.name" . }}
  labels: {{- include "oncegate.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "oncegate.selector" . | nindent 6 }}
  # Egress stays open: providers are known by name, and a policy takes only addresses.
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8080}]
      from: {{ toJson $callers }}
    {{- range $name, $upstream := .Values.config.upstreams }}
    {{- with $upstream.listen }}
    - ports: [{port: {{ include "oncegate.port" . }}}]
      from: {{ get ($policy.upstreams | default dict) $name | default $callers | toJson }}
    {{- end }}
    {{- end }}
    - ports: [{port: 9090}]
      from: {{ $policy.admin | default (list (dict "namespaceSelector" dict)) | toJson }}
{{- end }}
