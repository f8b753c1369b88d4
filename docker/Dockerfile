# A Kafka Connect worker with the plugin, the JMX agent and the iotdb-wal command.
# From the project's root, after `mvn package`:  docker build -f docker/Dockerfile .
FROM apache/kafka:4.4.0 AS kafka

# Java 17 on glibc, as in the tests. Kafka's own image has musl.
FROM eclipse-temurin:17-jre-noble

RUN apt-get update \
 && apt-get install -y --no-install-recommends curl jq \
 && rm -rf /var/lib/apt/lists/*
COPY --from=kafka --chown=0:0 /opt/kafka /opt/kafka
RUN --mount=type=bind,source=connector/cli/target,target=/build \
    set -- /build/iotdb-wal-*.tar.gz \
 && { [ $# = 1 ] || { echo "There are several archives. Run mvn clean package." >&2; exit 1; }; } \
 && mkdir /opt/iotdb-wal \
 && tar -xzf "$1" -C /opt/iotdb-wal --strip-components=1
COPY --chmod=755 docker/bin/ /usr/local/bin/

# Hard links need the owner of IoTDB's files: run the container as that user.
USER 1000:1000
ENV PATH=/opt/iotdb-wal/bin:$PATH LC_ALL=C.UTF-8 LOG_DIR=/tmp/connect-logs
EXPOSE 9404 9405
CMD ["start-worker"]
