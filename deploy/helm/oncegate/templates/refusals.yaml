{{- if and (include "oncegate.embedded" .) (gt (int .Values.replicas) 1) }}
{{- fail "Several replicas need config.store.redis: with an embedded store each, two of them would both send a retried request." }}
{{- end }}
{{- if not .Values.config.upstreams }}
{{- fail "Name at least one provider under config.upstreams." }}
{{- end }}
{{- if not (include "oncegate.sharedToken" .) }}
{{- if or (not (.Values.config.admin).operators) (.Values.config.admin).token }}
{{- fail "With admin.sharedToken false, name someone under config.admin.operators, and leave out config.admin.token." }}
{{- end }}
{{- else if not (or .Values.existingSecret (index .Values.secrets "admin-token")) }}
{{- fail "Set existingSecret to a Secret with an admin-token entry, or set secrets.admin-token." }}
{{- end }}
{{- if and (.Values.admin).tlsSecret (.Values.config.admin).tls }}
{{- fail "Set admin.tlsSecret or config.admin.tls, not both." }}
{{- end }}
{{- if and .Values.serviceMonitor.enabled (.Values.config.admin).tls (not .Values.serviceMonitor.tlsConfig) }}
{{- fail "With config.admin.tls, set serviceMonitor.tlsConfig, so that Prometheus trusts the certificate." }}
{{- end }}
{{- if and .Values.existingSecret .Values.secrets }}
{{- fail "Set existingSecret or secrets, not both." }}
{{- end }}
{{- range $name, $upstream := .Values.config.upstreams }}
{{- if and $upstream.listen (not (regexMatch "^(0\\.0\\.0\\.0|\\[::\\]):[0-9]+$" (toString $upstream.listen))) }}
{{- fail (printf "Write config.upstreams.%s.listen as 0.0.0.0:PORT, so that the Service can reach it." $name) }}
{{- end }}
{{- end }}
{{- range $name, $_ := (.Values.networkPolicy).upstreams }}
{{- if not (index $.Values.config.upstreams $name).listen }}
{{- fail (printf "networkPolicy.upstreams.%s needs an upstream of that name with a listen of its own." $name) }}
{{- end }}
{{- end }}

{{- /* The gateway refuses these too, but on the embedded store only after the old pod has stopped. */}}
{{- $layers := list (.Values.config.defaults | default dict) }}
{{- range $upstream := .Values.config.upstreams }}
{{- $layers = append $layers $upstream }}
{{- $routes := $upstream.routes | default list }}
{{- $layers = concat $layers (kindIs "map" $routes | ternary (list $routes) $routes) }}
{{- end }}
{{- range $layer := $layers }}
{{- if and (or (kindIs "map" $layer.background) (has (lower (toString $layer.background)) (list "true" "yes" "on"))) (not ($.Values.config.store).encryption_keys) }}
{{- fail "background needs config.store.encryption_keys. Make a key with `openssl rand -base64 32`, put it in the Secret as encryption-key, and set encryption_keys: [\"${file:/run/secrets/oncegate/encryption-key}\"]." }}
{{- end }}
{{- end }}
{{- $webhooks := list }}
{{- $providers := list }}
{{- range $name, $upstream := .Values.config.upstreams }}
{{- if not (or (contains "webhook" (toString $upstream.preset)) $upstream.verify) }}
{{- $providers = append $providers $name }}
{{- else if not (hasKey $upstream "verify") }}
{{- fail (printf "Add verify: {secrets: [...]} to config.upstreams.%s, with the sender's signing secret, or verify: false." $name) }}
{{- else if not $upstream.listen }}
{{- $webhooks = append $webhooks $name }}
{{- end }}
{{- end }}
{{- if and $webhooks $providers }}
{{- fail (printf "Give config.upstreams.%s a listen of its own, such as 0.0.0.0:8082: on the shared port, its senders would also reach %s." (first $webhooks) (first $providers)) }}
{{- end }}
