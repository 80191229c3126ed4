{{- /* `lookup` finds nothing under `helm template`, so these apply only where Helm talks to the cluster. */}}
{{- $name := include "oncegate.name" . }}
{{- with lookup "apps/v1" "Deployment" .Release.Namespace $name }}

{{- /* The state folder is on the records' volume, so it cannot tell that the whole volume is new. */}}
{{- if and (include "oncegate.embedded" $) (not ($.Values.config.store).id) }}
{{- $step := "To start afresh on the embedded store, set config.store.id to a name, upgrade, and run `oncegate store accept` in the pod." }}
{{- if ne .spec.strategy.type "Recreate" }}
{{- fail (printf "This release keeps its records in Redis, and without them every retry would be sent again. Put config.store.redis back. %s" $step) }}
{{- else if not (lookup "v1" "PersistentVolumeClaim" $.Release.Namespace $name) }}
{{- fail (printf "The volume claim %s is gone, and without its records every retry would be sent again. Restore it. %s" $name $step) }}
{{- end }}
{{- end }}

{{- if and (include "oncegate.networkPolicy" $) (not ($.Values.networkPolicy).callers) (not (lookup "networking.k8s.io/v1" "NetworkPolicy" $.Release.Namespace $name)) }}
{{- fail "This upgrade adds a NetworkPolicy, which would cut off callers in other namespaces. List your callers in networkPolicy.callers; [{podSelector: {}}] stands for the pods of this namespace." }}
{{- end }}

{{- end }}
