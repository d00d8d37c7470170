image:
  # Required: where you pushed the image built from deploy/Dockerfile.
  repository: ""
  # By default, the chart's appVersion.
  tag: ""
  pullSecrets: []

kafka:
  # Required: host:port, with commas between.
  servers: ""
  prefix: ""
  partitions: 12
  # With 3 or more replicas, topics are made with min.insync.replicas=2.
  replication: 3
  # Run `topicstars setup` before each install and upgrade. It alone needs admin rights.
  createTopics: true
  tls:
    enabled: false
    # A Secret with the key ca.crt, if the system's authorities did not sign the brokers.
    caSecret: ""
    # A Secret with the keys tls.crt and tls.key, for a client certificate.
    clientSecret: ""
  sasl:
    # PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.
    mechanism: ""
    # A Secret with the keys username and password.
    secret: ""

mongo:
  # Required: a Secret whose key uri holds the connection string.
  secret: ""

# Topics and their seed words, as in a topics file. With none, they are discovered.
topics: {}

# fast, balanced or full. By default, that of the active model, and balanced for the first.
effort: ""

# Further settings for every pod, such as TOPICSTARS_RETENTION_DAYS: 3.
settings: {}

# The requests cover 1,000 reviews a second, at the costs in docs/evaluation.md.
stages:
  cleaner:
    replicas: 1
    resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 1Gi}}
  tagger:
    replicas: 1
    resources: {requests: {cpu: 100m, memory: 384Mi}, limits: {memory: 1Gi}}
  scorer:
    replicas: 1
    resources: {requests: {cpu: 500m, memory: 384Mi}, limits: {memory: 1Gi}}
  rater:
    replicas: 1
    resources: {requests: {cpu: 50m, memory: 192Mi}, limits: {memory: 1Gi}}
  archiver:
    replicas: 1
    resources: {requests: {cpu: 75m, memory: 160Mi}, limits: {memory: 1Gi}}

alerter:
  # low, normal or high.
  sensitivity: normal
  # A Secret with the key url, a webhook's address, and the key secret, to sign its messages.
  webhookSecret: ""
  # As web.claim.
  claim: ""
  resources: {requests: {cpu: 100m, memory: 384Mi}, limits: {memory: 2Gi}}

trainer:
  # A run trains only when a model is due, so frequent runs cost little and shorten a cold start.
  schedule: "*/10 * * * *"
  resources: {requests: {cpu: 1, memory: 768Mi}, limits: {memory: 4Gi}}

web:
  # Required: a Secret whose key token holds 16 or more characters.
  secret: ""
  # A PersistentVolumeClaim for its figures. Without one, each new pod builds them from MongoDB.
  claim: ""
  replicas: 1
  resources: {requests: {cpu: 100m, memory: 384Mi}, limits: {memory: 2Gi}}

# Scale each stage on its consumer lag, from its `replicas` up to one worker a partition.
keda:
  enabled: false
  # Messages of lag for each worker. Between stages, a message holds many reviews.
  lagThreshold: 500
