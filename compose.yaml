# Not run: see "Containers" in docs/kafka.md for what has been checked.
# For one developer's machine: one broker, a known password, and ports published on loopback only.
name: parceldesk

x-parceldesk: &parceldesk
  build: .
  env_file:
    - {path: .env, required: false}
  environment:
    PARCELDESK_DB: postgresql://parceldesk:parceldesk@postgres/parceldesk
    PARCELDESK_KAFKA_BROKERS: kafka:19092

x-process: &process
  <<: *parceldesk
  restart: unless-stopped # the consumer answers a fault by exiting
  stop_grace_period: 45s
  depends_on:
    postgres: {condition: service_healthy}
    topics: {condition: service_completed_successfully}
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
    interval: 10s
    start_period: 60s

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment: {POSTGRES_USER: parceldesk, POSTGRES_PASSWORD: parceldesk}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that the image runs while it sets up listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=parceldesk]
      interval: 2s
      retries: 30

  kafka:
    image: apache/kafka:4.0.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "localhost:19092", --list]
      interval: 10s
      timeout: 30s
      start_period: 60s

  topics:
    <<: *parceldesk
    command: [topics, create]
    depends_on:
      kafka: {condition: service_healthy}

  consumer:
    <<: *process
    command: [consume, --port, "8000"]

  worker:
    <<: *process
    command: [worker, --port, "8000"]

  inbox:
    <<: *process
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]

volumes:
  kafka:
  postgres:
