{{- if .Values.keda.enabled }}
{{- $kafka := .Values.kafka }}
{{- $hasSecrets := or $kafka.sasl.secret $kafka.tls.caSecret $kafka.tls.clientSecret }}
{{- $mechanisms := dict "" "none" "PLAIN" "plaintext" "SCRAM-SHA-256" "scram_sha256" "SCRAM-SHA-512" "scram_sha512" }}
{{- /* KEDA would look a bare Service name up in its own namespace. */}}
{{- $servers := list }}
{{- range splitList "," (nospace $kafka.servers) }}
{{- $servers = append $servers (regexReplaceAll "^([^.:\\[]+):" . (printf "${1}.%s.svc:" $.Release.Namespace)) }}
{{- end }}
{{- range $name, $stage := .Values.stages }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {{- include "topicstars.metadata" (dict "root" $ "name" $name) | nindent 2 }}
spec:
  scaleTargetRef: {name: {{ $.Release.Name }}-{{ $name }}}
  minReplicaCount: {{ $stage.replicas }}
  maxReplicaCount: {{ $kafka.partitions }}
  triggers:
    # With no topic named, KEDA adds up every topic that the group reads.
    - type: kafka
      metadata:
        bootstrapServers: {{ join "," $servers | quote }}
        consumerGroup: {{ $kafka.prefix }}topicstars.{{ $name }}
        lagThreshold: {{ $.Values.keda.lagThreshold | int | quote }}
        offsetResetPolicy: earliest
        # More workers do not help a stage that waits for a model or for MongoDB.
        excludePersistentLag: "true"
        # KEDA's default, 1.0.0, is older than Kafka 4 accepts.
        version: "2.1.0"
        sasl: {{ get $mechanisms $kafka.sasl.mechanism }}
        tls: {{ include "topicstars.tls" $ | eq "true" | ternary "enable" "disable" }}
      {{- if $hasSecrets }}
      authenticationRef: {name: {{ $.Release.Name }}-kafka}
      {{- end }}
{{- end }}
{{- if $hasSecrets }}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {{- include "topicstars.metadata" (dict "root" . "name" "kafka") | nindent 2 }}
spec:
  secretTargetRef:
    {{- with $kafka.sasl.secret }}
    - {parameter: username, name: {{ . }}, key: username}
    - {parameter: password, name: {{ . }}, key: password}
    {{- end }}
    {{- with $kafka.tls.caSecret }}
    - {parameter: ca, name: {{ . }}, key: ca.crt}
    {{- end }}
    {{- with $kafka.tls.clientSecret }}
    - {parameter: cert, name: {{ . }}, key: tls.crt}
    - {parameter: key, name: {{ . }}, key: tls.key}
    {{- end }}
{{- end }}
{{- end }}
