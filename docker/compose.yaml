# IoTDB, Kafka, the connector and its monitoring on one host. See docs/docker.md.
name: iotdb-wal

# The image of IoTDB runs as root, and only a file's owner is sure to be allowed to link it.
x-iotdb-user: &iotdb-user "0:0"

# One mount for datanode/wal and the slot beside it: links cannot cross mounts, even of one disk.
# It also has datanode/data and datanode/system/pipe, which the worker reads for resyncs.
x-iotdb-data: &iotdb-data iotdb-data:/opt/iotdb/data

# For doctor, which looks for IoTDB's settings beside data/. IoTDB's image fills the volume.
x-iotdb-conf: &iotdb-conf iotdb-conf:/opt/iotdb/conf:ro,nocopy

x-connector: &connector ../config/connector.json:/etc/iotdb-wal/connector.json:ro

x-build: &build
  context: ..
  dockerfile: docker/Dockerfile

services:
  # Keeps WAL files while the worker is down. On a new volume it waits for IoTDB's folders.
  pin:
    build: *build
    user: *iotdb-user
    restart: unless-stopped
    command: [start-pin]
    ports:
      - 127.0.0.1:9405:9405
    volumes:
      - *iotdb-data
      - *iotdb-conf
      - *connector

  iotdb:
    image: apache/iotdb:${IOTDB_VERSION:-2.0.1-beta}-standalone
    hostname: iotdb
    user: *iotdb-user
    restart: unless-stopped
    # Compose stops services in the reverse order, and IoTDB deletes WAL files while it shuts down.
    depends_on:
      pin: {condition: service_started}
    stop_grace_period: 2m
    # With the default delay, a light stream of writes may not reach the WAL file until it pauses.
    command:
      - bash
      - -c
      - |
        conf=/iotdb/conf/iotdb-system.properties
        grep -q ^wal_async_mode_fsync_delay_in_ms= $$conf ||
          printf '\nwal_async_mode_fsync_delay_in_ms=1\n' >> $$conf
        exec entrypoint.sh all
    environment:
      cn_internal_address: iotdb
      cn_seed_config_node: iotdb:10710
      dn_internal_address: iotdb
      dn_rpc_address: iotdb
      dn_seed_config_node: iotdb:10710
    ports:
      - 127.0.0.1:6667:6667
    volumes:
      - iotdb-data:/iotdb/data
      - iotdb-conf:/iotdb/conf
    healthcheck:
      test: [CMD, bash, -c, ": </dev/tcp/iotdb/6667"]
      interval: 5s
      retries: 60

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INTERNAL://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      # Else an early consumer creates the gap or notification topic, without its endless retention.
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    ports:
      - 127.0.0.1:9092:9092
    volumes:
      - kafka-data:/var/lib/kafka/data
    healthcheck:
      test: [CMD, bash, -c, ": </dev/tcp/kafka/19092"]
      interval: 5s
      retries: 60

  connect:
    build: *build
    user: *iotdb-user
    restart: unless-stopped
    ports:
      - 127.0.0.1:8083:8083
      - 127.0.0.1:9404:9404
    volumes:
      - *iotdb-data
      - *iotdb-conf
      - *connector
      - ./worker.properties:/etc/iotdb-wal/worker.properties:ro
    depends_on:
      iotdb: {condition: service_healthy}
      kafka: {condition: service_healthy}
    healthcheck:
      test: [CMD, curl, -fs, "http://127.0.0.1:8083/health"]
      interval: 5s
      retries: 60

  register:
    build: *build
    command: [register-connector, "http://connect:8083", /etc/iotdb-wal/connector.json]
    volumes:
      - *connector
    depends_on:
      connect: {condition: service_healthy}

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../config/prometheus-alerts.yaml:/etc/prometheus/prometheus-alerts.yaml:ro
      - prometheus-data:/prometheus

  grafana:
    image: grafana/grafana:12.1.1
    restart: unless-stopped
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/iotdb-wal.json
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/prometheus.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/iotdb-wal.yaml:ro
      - ../config/grafana-dashboard.json:/etc/grafana/dashboards/iotdb-wal.json:ro
    depends_on:
      - prometheus

volumes:
  iotdb-conf:
  iotdb-data:
  kafka-data:
  prometheus-data:
