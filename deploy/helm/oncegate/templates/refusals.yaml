{{- if and (include "oncegate.embedded" .) (gt (int .Values.replicas) 1) }}
{{- fail "Several replicas need config.store.redis: with an embedded store each, two of them would both send a retried request." }}
{{- end }}
{{- if not .Values.config.upstreams }}
{{- fail "Name at least one provider under config.upstreams." }}
{{- end }}
{{- if not (or .Values.existingSecret (index .Values.secrets "admin-token")) }}
{{- fail "Set existingSecret to a Secret with an admin-token entry, or set secrets.admin-token." }}
{{- end }}
{{- if and .Values.existingSecret .Values.secrets }}
{{- fail "Set existingSecret or secrets, not both." }}
{{- end }}
{{- range $name, $upstream := .Values.config.upstreams }}
{{- if and $upstream.listen (not (regexMatch "^(0\\.0\\.0\\.0|\\[::\\]):[0-9]+$" (toString $upstream.listen))) }}
{{- fail (printf "Write config.upstreams.%s.listen as 0.0.0.0:PORT, so that the Service can reach it." $name) }}
{{- end }}
{{- end }}
