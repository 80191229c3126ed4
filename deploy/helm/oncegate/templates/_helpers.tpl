{{- define "oncegate.name" -}}
{{ ternary .Release.Name (printf "%s-oncegate" .Release.Name) (contains "oncegate" .Release.Name) | trunc 57 | trimSuffix "-" }}
{{- end }}

{{- define "oncegate.selector" -}}
app.kubernetes.io/name: oncegate
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "oncegate.labels" -}}
{{ include "oncegate.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Not empty when records are kept in the pod's own volume. */}}
{{- define "oncegate.embedded" -}}
{{ if not (.Values.config.store).redis }}true{{ end }}
{{- end }}

{{/* The user's configuration, with what the pod's ports and volumes decide. */}}
{{- define "oncegate.config" -}}
{{- $admin := dict "listen" "0.0.0.0:9090" "token" "${file:/run/secrets/oncegate/admin-token}" }}
{{- $fixed := dict "listen" "0.0.0.0:8080" "admin" $admin }}
{{- if include "oncegate.embedded" . }}
{{- $_ := set $fixed "store" (dict "path" "/var/lib/oncegate/records") }}
{{- end }}
{{- mergeOverwrite (deepCopy .Values.config) $fixed | toYaml }}
{{- end }}
