{{- $web := dict "root" . "name" "web" }}
apiVersion: v1
kind: Service
metadata: {{- include "topicstars.metadata" $web | nindent 2 }}
spec:
  selector: {{- include "topicstars.labels" $web | nindent 4 }}
  ports:
    - {name: http, port: 8000, targetPort: http}
