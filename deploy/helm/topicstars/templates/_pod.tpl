{{- define "topicstars.labels" -}}
app.kubernetes.io/name: topicstars
app.kubernetes.io/instance: {{ .root.Release.Name }}
app.kubernetes.io/component: {{ .name }}
{{- end }}

{{- define "topicstars.metadata" -}}
name: {{ .root.Release.Name }}-{{ .name }}
labels: {{- include "topicstars.labels" . | nindent 2 }}
{{- end }}

{{/* Naming a certificate implies TLS, as it does in the settings. */}}
{{- define "topicstars.tls" -}}
{{- with .Values.kafka.tls }}{{ or .enabled .caSecret .clientSecret | empty | not }}{{ end }}
{{- end }}

{{- define "topicstars.env" -}}
{{- $kafka := .Values.kafka -}}
- {name: TOPICSTARS_KAFKA, value: {{ required "set kafka.servers" $kafka.servers | quote }}}
- {name: TOPICSTARS_PREFIX, value: {{ $kafka.prefix | quote }}}
- {name: TOPICSTARS_PARTITIONS, value: {{ $kafka.partitions | quote }}}
- {name: TOPICSTARS_REPLICATION, value: {{ $kafka.replication | quote }}}
- {name: TOPICSTARS_METRICS_HOST, value: 0.0.0.0}
- {name: TOPICSTARS_KAFKA_TLS, value: {{ include "topicstars.tls" . | quote }}}
{{- if $kafka.tls.caSecret }}
- {name: TOPICSTARS_KAFKA_CA_FILE, value: /etc/topicstars/ca.crt}
{{- end }}
{{- if $kafka.tls.clientSecret }}
- {name: TOPICSTARS_KAFKA_CERT_FILE, value: /etc/topicstars/tls.crt}
- {name: TOPICSTARS_KAFKA_KEY_FILE, value: /etc/topicstars/tls.key}
{{- end }}
{{- if or $kafka.sasl.mechanism $kafka.sasl.secret }}
- name: TOPICSTARS_KAFKA_SASL_MECHANISM
  value: {{ required "set kafka.sasl.mechanism" $kafka.sasl.mechanism }}
{{- range list "username" "password" }}
- name: TOPICSTARS_KAFKA_{{ upper . }}
  valueFrom:
    secretKeyRef: {name: {{ required "set kafka.sasl.secret" $kafka.sasl.secret }}, key: {{ . }}}
{{- end }}
{{- end }}
- name: TOPICSTARS_MONGO
  valueFrom:
    secretKeyRef: {name: {{ required "set mongo.secret" .Values.mongo.secret }}, key: uri}
{{- range $name, $value := .Values.settings }}
- {name: {{ $name }}, value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}}
{{- end }}
{{- end }}

{{/* A pod's spec, from `root`, `name`, `args` and `resources`. With `serves`, it has probes.
With `claim`, its cache outlives it. */}}
{{- define "topicstars.pod" -}}
{{- $values := .root.Values -}}
{{- $hasTopics := and (eq .name "trainer") $values.topics -}}
{{- $hasFiles := or $hasTopics $values.kafka.tls.caSecret $values.kafka.tls.clientSecret -}}
# A Service named topicstars-web would otherwise set TOPICSTARS_WEB_PORT to a URL.
enableServiceLinks: false
automountServiceAccountToken: false
imagePullSecrets: {{ toJson $values.image.pullSecrets }}
securityContext:
  runAsNonRoot: true
  {{- if .claim }}
  fsGroup: 10001
  {{- end }}
  seccompProfile: {type: RuntimeDefault}
containers:
  - name: {{ .name }}
    image: "{{ required "set image.repository" $values.image.repository }}:{{ $values.image.tag | default .root.Chart.AppVersion }}"
    args: {{ toJson .args }}
    resources: {{ toJson .resources }}
    env:
      {{- include "topicstars.env" .root | nindent 6 }}
      {{- if $hasTopics }}
      - {name: TOPICSTARS_TOPICS, value: /etc/topicstars/topics.yaml}
      {{- end }}
      {{- if and (eq .name "trainer") $values.effort }}
      - {name: TOPICSTARS_EFFORT, value: {{ $values.effort | quote }}}
      {{- end }}
      {{- if eq .name "alerter" }}
      - {name: TOPICSTARS_ALERT_SENSITIVITY, value: {{ $values.alerter.sensitivity | quote }}}
      {{- with $values.alerter.webhookSecret }}
      - name: TOPICSTARS_WEBHOOK_URL
        valueFrom:
          secretKeyRef: {name: {{ . }}, key: url}
      - name: TOPICSTARS_WEBHOOK_SECRET
        valueFrom:
          secretKeyRef: {name: {{ . }}, key: secret, optional: true}
      {{- end }}
      {{- end }}
      {{- if eq .name "web" }}
      - {name: TOPICSTARS_WEB_HOST, value: 0.0.0.0}
      - name: TOPICSTARS_WEB_TOKEN
        valueFrom:
          secretKeyRef: {name: {{ required "set web.secret" $values.web.secret }}, key: token}
      {{- end }}
    {{- if .serves }}
    ports:
      - {name: metrics, containerPort: 9400}
      {{- if eq .name "web" }}
      - {name: http, containerPort: 8000}
      {{- end }}
    startupProbe:
      httpGet: {path: /healthz, port: metrics}
      periodSeconds: 2
      failureThreshold: 60
    livenessProbe:
      httpGet: {path: /healthz, port: metrics}
      timeoutSeconds: 5
    readinessProbe:
      httpGet: {path: /readyz, port: metrics}
      timeoutSeconds: 5
    {{- end }}
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: {drop: [ALL]}
    volumeMounts:
      - {name: tmp, mountPath: /tmp}
      - {name: models, mountPath: /var/cache/topicstars}
      {{- if $hasFiles }}
      - {name: files, mountPath: /etc/topicstars, readOnly: true}
      {{- end }}
volumes:
  - {name: tmp, emptyDir: {}}
  {{- if .claim }}
  - {name: models, persistentVolumeClaim: {claimName: {{ quote .claim }}}}
  {{- else }}
  - {name: models, emptyDir: {}}
  {{- end }}
  {{- if $hasFiles }}
  - name: files
    projected:
      sources:
        {{- with $values.kafka.tls.caSecret }}
        - secret: {name: {{ . }}, items: [{key: ca.crt, path: ca.crt}]}
        {{- end }}
        {{- with $values.kafka.tls.clientSecret }}
        - secret:
            name: {{ . }}
            items: [{key: tls.crt, path: tls.crt}, {key: tls.key, path: tls.key}]
        {{- end }}
        {{- if $hasTopics }}
        - configMap: {name: {{ .root.Release.Name }}-topics}
        {{- end }}
  {{- end }}
{{- end }}
