{{- $pod := dict "root" . "name" "trainer" "args" (list "worker" "trainer" "--once") "resources" .Values.trainer.resources }}
apiVersion: batch/v1
kind: CronJob
metadata: {{- include "topicstars.metadata" $pod | nindent 2 }}
spec:
  schedule: {{ .Values.trainer.schedule | quote }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # The next run is the retry, and a run that hangs must not block it for ever.
      backoffLimit: 0
      activeDeadlineSeconds: 7200
      template:
        metadata:
          labels: {{- include "topicstars.labels" $pod | nindent 12 }}
        spec:
          restartPolicy: Never
          {{- include "topicstars.pod" $pod | nindent 10 }}
{{- with .Values.topics }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "topicstars.metadata" (dict "root" $ "name" "topics") | nindent 2 }}
data:
  topics.yaml: {{ toYaml . | quote }}
{{- end }}
