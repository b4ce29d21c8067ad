# FORMLINE_WEB_TOKEN=<a secret> docker compose -f deploy/compose.yaml up --build
# Kafka is then at localhost:9092, Redis at localhost:6379 and the dashboard at localhost:6066.
name: formline

x-formline: &formline
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  depends_on:
    kafka: {condition: service_healthy}
    redis: {condition: service_healthy}

x-addresses: &addresses
  FORMLINE_BROKER: kafka:19092
  FORMLINE_REDIS: redis://redis:6379/0

services:
  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://localhost:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "localhost:19092"]
      interval: 10s
      timeout: 10s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes"]
    ports: ["127.0.0.1:6379:6379"]
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  worker:
    <<: *formline
    ports: ["127.0.0.1:6066:6066"]
    environment:
      <<: *addresses
      FORMLINE_WEB_HOST: 0.0.0.0
      FORMLINE_WEB_TOKEN: ${FORMLINE_WEB_TOKEN:?set FORMLINE_WEB_TOKEN to a secret for the dashboard}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:6066/readyz')"]
      interval: 10s
      start_period: 60s

  season-worker:
    <<: *formline
    command: [formline, season-worker]
    environment: *addresses

volumes:
  kafka:
  redis:
