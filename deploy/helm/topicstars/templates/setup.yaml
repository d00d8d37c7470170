{{- if .Values.kafka.createTopics }}
{{- $pod := dict "root" . "name" "setup" "args" (list "setup") "resources" .Values.stages.cleaner.resources }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "topicstars.metadata" $pod | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 3
  template:
    metadata:
      labels: {{- include "topicstars.labels" $pod | nindent 8 }}
    spec:
      restartPolicy: Never
      {{- include "topicstars.pod" $pod | nindent 6 }}
{{- end }}
