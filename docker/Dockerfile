# A Kafka Connect worker with the plugin, the JMX agent and the iotdb-wal command.
# From the project's root, after `mvn package`:  docker build -f docker/Dockerfile .
FROM apache/kafka:4.1.1

ARG VERSION=0.1.0

USER root
ADD connector/cli/target/iotdb-wal-${VERSION}.tar.gz /opt/
COPY docker/worker.properties /tmp/
COPY --chmod=755 docker/register-connector /usr/local/bin/
# In a properties file the last value of a key wins.
RUN ln -s iotdb-wal-${VERSION} /opt/iotdb-wal \
 && cat /opt/iotdb-wal/config/connect-distributed.properties /tmp/worker.properties \
      > /etc/kafka/connect.properties \
 && rm /tmp/worker.properties

# Hard links need the owner of IoTDB's files: run the container as that user.
USER appuser
ENV PATH=/opt/iotdb-wal/bin:$PATH
ENV KAFKA_OPTS=-javaagent:/opt/iotdb-wal/agent/jmx_prometheus_javaagent.jar=9404:/opt/iotdb-wal/config/jmx-exporter.yaml
ENV LOG_DIR=/tmp/connect-logs
EXPOSE 8083 9404
CMD ["/opt/kafka/bin/connect-distributed.sh", "/etc/kafka/connect.properties"]
