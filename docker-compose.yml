# The whole product on one Docker host. docs/deployment.md has the commands.
name: topicstars

x-settings: &settings
  TOPICSTARS_KAFKA: kafka:19092
  TOPICSTARS_MONGO: mongodb://mongo:27017
  TOPICSTARS_METRICS_HOST: 0.0.0.0
  TOPICSTARS_METRICS_PORT: "9400"

x-topicstars: &topicstars
  image: topicstars:local
  # Any further TOPICSTARS_* setting goes in .env.
  env_file: [{path: .env, required: false}]
  environment: *settings
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-worker: &worker
  <<: *topicstars
  pull_policy: never
  restart: unless-stopped
  # Longer than TOPICSTARS_SHUTDOWN_SECONDS, so a worker can finish its batch.
  stop_grace_period: 30s
  volumes: ["models:/var/cache/topicstars"]
  depends_on:
    setup: {condition: service_completed_successfully}
    mongo: {condition: service_healthy}
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - >-
        import os, urllib.request;
        urllib.request.urlopen(f"http://127.0.0.1:{os.environ['TOPICSTARS_METRICS_PORT']}/healthz")
    interval: 15s
    timeout: 10s
    start_period: 60s

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    stop_grace_period: 30s
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      # A broker tells clients where to find it, so the host and the containers need one each.
      KAFKA_LISTENERS: HOST://0.0.0.0:9092,INSIDE://0.0.0.0:19092,CONTROLLER://kafka:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INSIDE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
    healthcheck:
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/19092"]
      interval: 5s
      start_period: 60s

  mongo:
    image: mongo:8.3
    # The slow query log would quote reviews.
    command: [--quiet, --slowOpSampleRate=0]
    # The image sets this to 0, with which mongod exits on Linux 6.19 and later (SERVER-121912).
    environment: {GLIBC_TUNABLES: glibc.pthread.rseq=1}
    restart: unless-stopped
    stop_grace_period: 30s
    ports: ["127.0.0.1:27017:27017"]
    volumes: ["mongo:/data/db"]
    healthcheck:
      test: [CMD, mongosh, --quiet, --eval, "db.runCommand({ping: 1})"]
      interval: 15s
      start_period: 60s

  setup:
    <<: *topicstars
    build: {context: ., dockerfile: deploy/Dockerfile}
    pull_policy: build
    command: [setup]
    restart: on-failure
    depends_on:
      kafka: {condition: service_healthy}

  cleaner: {<<: *worker, command: [worker, cleaner]}
  tagger: {<<: *worker, command: [worker, tagger]}
  scorer: {<<: *worker, command: [worker, scorer]}
  rater: {<<: *worker, command: [worker, rater]}
  archiver: {<<: *worker, command: [worker, archiver]}
  alerter: {<<: *worker, command: [worker, alerter]}
  trainer: {<<: *worker, command: [worker, trainer]}

  web:
    <<: *worker
    command: [worker, web]
    ports: ["127.0.0.1:8000:8000"]
    environment:
      <<: *settings
      TOPICSTARS_WEB_HOST: 0.0.0.0
      TOPICSTARS_WEB_PORT: "8000"
      TOPICSTARS_WEB_TOKEN: ${TOPICSTARS_WEB_TOKEN:?put a secret of 16 or more characters in .env}

volumes:
  kafka:
  mongo:
  models:
