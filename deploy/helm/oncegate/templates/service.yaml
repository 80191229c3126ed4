apiVersion: v1
kind: Service
metadata:
  name: {{ include "oncegate.name" . }}
  labels: {{- include "oncegate.labels" . | nindent 4 }}
spec:
  selector: {{- include "oncegate.selector" . | nindent 4 }}
  ports:
    - {name: proxy, port: 8080}
    {{- range .Values.config.upstreams }}
    {{- with .listen }}
    {{- $port := include "oncegate.port" . }}
    - {name: upstream-{{ $port }}, port: {{ $port }}}
    {{- end }}
    {{- end }}
---
# Apart from the proxy, because metrics and the console matter most while the pods are not ready.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "oncegate.name" . }}-admin
  labels:
    {{- include "oncegate.labels" . | nindent 4 }}
    app.kubernetes.io/component: admin
spec:
  selector: {{- include "oncegate.selector" . | nindent 4 }}
  publishNotReadyAddresses: true
  ports:
    - {name: admin, port: 9090}
