{{- range $name, $worker := merge (dict "web" .Values.web "alerter" .Values.alerter) .Values.stages }}
{{- $pod := dict "root" $ "name" $name "args" (list "worker" $name) "resources" $worker.resources "serves" true "claim" $worker.claim }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "topicstars.metadata" $pod | nindent 2 }}
spec:
  {{- if or (not (hasKey $.Values.stages $name)) (not $.Values.keda.enabled) }}
  replicas: {{ dig "replicas" 1 $worker }}
  {{- end }}
  {{- if $worker.claim }}
  # The old pod must let go of its file, or the new one would build another.
  strategy: {type: Recreate}
  {{- end }}
  selector:
    matchLabels: {{- include "topicstars.labels" $pod | nindent 6 }}
  template:
    metadata:
      labels: {{- include "topicstars.labels" $pod | nindent 8 }}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9400"}
    spec:
      # Longer than the time that a worker takes to finish its batch.
      terminationGracePeriodSeconds: {{ $.Values.settings.TOPICSTARS_SHUTDOWN_SECONDS | default 20 | add 10 }}
      {{- include "topicstars.pod" $pod | nindent 6 }}
{{- end }}
