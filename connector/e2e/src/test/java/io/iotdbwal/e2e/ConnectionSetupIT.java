package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.Certificate;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.IotdbCluster;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.IotdbUser;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.KafkaRelease;
import io.iotdbwal.testing.servers.Ports;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What a worker's validation and {@code doctor} say of the connection, with the shipped jars. */
@ExtendWith(EndToEnd.class)
class ConnectionSetupIT {
  private static final String WRONG_PASSWORD = "Not_it_1234";

  @TempDir Path folder;

  @Test
  void passwordFromAProviderWorksAndIsInNoLog(Scenario s) throws IOException {
    IotdbUser reader = s.node.cluster().reader();
    Path secrets = Files.writeString(folder.resolve("secrets"), "password=" + reader.password());
    Pipeline pipeline = pipeline(s, s.node, reader);
    pipeline.config.put("iotdb.password", "${file:" + secrets + ":password}");

    assertThat(errors(pipeline)).isEmpty();
    pipeline.start();
    s.write(1, 5);
    pipeline.awaitAllRows();
    String doctor = doctor(s, pipeline, 0);

    assertThat(doctor).containsPattern("ok +connection .* may read everything. Databases: 1");
    String stored = pipeline.rest().call("GET", "/connectors/" + s.name, "").toString();
    for (String text :
        new String[] {doctor, stored, s.worker.process().log(), s.worker.scrape().toString()}) {
      assertThat(text).isNotEmpty().doesNotContain(reader.password());
    }

    pipeline.config.put("iotdb.password", "${vault:iotdb:password}");
    assertThat(errors(pipeline).get("iotdb.password")).contains("has not filled in");
  }

  @Test
  void wrongPassword(Scenario s) {
    Pipeline pipeline = pipeline(s, s.node, s.node.cluster().reader());
    pipeline.config.put("iotdb.password", WRONG_PASSWORD);

    assertRefused(s, pipeline, "iotdb.password", "refuses the user reader");
    assertThatThrownBy(pipeline::start)
        .hasMessageContaining("Check iotdb.user and iotdb.password")
        .hasMessageNotContaining(WRONG_PASSWORD);
    assertThat(s.worker.process().log()).doesNotContain(WRONG_PASSWORD);
  }

  @Test
  void connectorThatHasRunStartsAgainWithAWrongPassword(Scenario s) {
    Pipeline pipeline = pipeline(s, s.node, s.node.cluster().reader()).start();
    s.write(1, 5);
    pipeline.awaitAllRows();
    pipeline.config.put("iotdb.password", WRONG_PASSWORD);
    assertThat(errors(pipeline)).containsOnlyKeys("iotdb.password");

    pipeline.rest().stop(pipeline.connector);
    await("validation to pass").until(() -> errors(pipeline).isEmpty());
    String path = "/connectors/" + pipeline.connector + "/config";
    pipeline.rest().call("PUT", path, JsonText.print(pipeline.config));
    pipeline.rest().resume(pipeline.connector);
    s.write(1, 5);

    pipeline.assertNothingLost(s.database);
    assertThat(pipeline.gauge("iotdb_wal_connected")).isZero();
    assertThat(s.worker.process().log())
        .contains("may start without its connection")
        .doesNotContain(WRONG_PASSWORD);
  }

  @Test
  @Tag("faults")
  void standaloneWorkerExitsOnAWrongPasswordOnlyAtItsFirstStart(Scenario s) {
    IotdbUser reader = s.node.cluster().reader();
    Pipeline pipeline = pipeline(s, s.node, reader);
    JavaProcess first = standalone(s, pipeline, "first", WRONG_PASSWORD);
    assertThat(first.awaitExit()).isNotZero();
    assertThat(first.log()).contains("refuses the user reader").doesNotContain(WRONG_PASSWORD);

    JavaProcess second = standalone(s, pipeline, "second", reader.password());
    second.await("to connect", () -> second.log().contains("Connected to IoTDB"));
    second.stop();
    s.write(1, 5);

    JavaProcess third = standalone(s, pipeline, "third", WRONG_PASSWORD);
    third.await("to be refused", () -> third.log().contains("Cannot read IoTDB's catalog"));
    third.await(
        "to publish every row",
        () -> {
          pipeline.received.read();
          return pipeline.received.missing().isEmpty();
        });
    assertThat(third.log()).doesNotContain(WRONG_PASSWORD);
  }

  @Test
  void missingPrivilege(Scenario s) {
    Pipeline pipeline = pipeline(s, s.node, s.node.cluster().createUser("blind"));
    assertRefused(s, pipeline, "iotdb.user", "GRANT READ_DATA, READ_SCHEMA ON root.** TO USER");
  }

  @Test
  void ownersNeedShowRegionsForThePublishedDatabases(Scenario s) {
    s.write(1, 1);
    Pipeline pipeline = pipeline(s, s.node, s.node.cluster().reader());
    assertThat(errors(pipeline)).isEmpty();

    pipeline.config.put("replicated.inserts", "owner");
    assertRefused(s, pipeline, "iotdb.user", "may not run SHOW REGIONS for " + s.database);

    pipeline.config.put("database.exclude.list", "root.*");
    assertThat(errors(pipeline)).isEmpty();
    assertThat(doctor(s, pipeline, 0)).contains("SHOW REGIONS for tree databases");

    pipeline.config.remove("database.exclude.list");
    pipeline.config.putAll(s.node.cluster().root().connectorConfig());
    assertThat(errors(pipeline)).isEmpty();
    assertThat(doctor(s, pipeline, 0)).containsPattern("ok +owners").doesNotContain("SHOW REGIONS");
  }

  @Test
  void anotherCluster(Scenario s) throws IOException {
    Pipeline pipeline = pipeline(s, s.node, s.node.cluster().reader());
    Path other = Corpus.copy("iotdb-2.0.10/tree-types", folder);
    pipeline.config.put("iotdb.datanode.dir", other.toString());
    assertRefused(s, pipeline, "iotdb.node.urls", "belongs to the cluster");
  }

  @Test
  void iotdbThatNeverAnswersStopsNeitherCreationNorStreaming(Scenario s) throws IOException {
    InetAddress loopback = InetAddress.getByName(s.node.host());
    int silent = s.closeAfter(new ServerSocket(0, 50, loopback)).getLocalPort();
    Pipeline pipeline = pipeline(s, s.node, s.node.cluster().reader());
    pipeline.config.put(
        "iotdb.node.urls", ConnectionIT.closedPort(s) + "," + s.node.host() + ":" + silent);

    pipeline.start();
    s.write(3, 5);
    pipeline.assertNothingLost(s.database);
    assertThat(s.worker.process().log())
        .contains("are unchecked. Cannot reach IoTDB")
        .doesNotContain(s.node.cluster().reader().password());
  }

  @Test
  @Tag("faults")
  void tlsAndThenALostConfigNode(Scenario s) throws Exception {
    Certificate certificate = Certificate.create(folder, "ip:" + Ports.HOST);
    IotdbNode node = s.ownNode();
    IotdbCluster cluster = node.cluster();
    Pipeline pipeline = pipeline(s, node, cluster.reader());
    IotdbUser newcomer = cluster.createUser("newcomer");
    node.process().stop();
    cluster
        .property("enable_thrift_ssl", "true")
        .property("key_store_path", certificate.keyStore().toString())
        .property("key_store_pwd", Certificate.PASSWORD);
    node.start().process().await("to listen", () -> Ports.isListening(node.rpcPort()));

    assertThat(doctor(s, pipeline, 0)).contains("its enable_thrift_ssl is false");
    pipeline.config.put("iotdb.ssl.truststore.location", certificate.trustStore().toString());
    pipeline.config.put("iotdb.ssl.truststore.password", Certificate.PASSWORD);
    await("doctor to connect").until(() -> doctor(s, pipeline, 0).contains("with TLS"));
    assertThat(errors(pipeline)).isEmpty();

    // The same server under a name that its certificate lacks.
    String urls = pipeline.config.put("iotdb.node.urls", "localhost:" + node.rpcPort());
    assertRefused(s, pipeline, "iotdb.ssl.truststore.location", "No name matching localhost");
    assertThat(s.worker.process().log()).doesNotContain(Certificate.PASSWORD);

    // Without its ConfigNode a DataNode cannot check a login that it has not cached, nor list
    // privileges. Neither must pass for a refusal.
    pipeline.config.put("iotdb.node.urls", urls);
    cluster.configNode().kill();
    assertThat(errors(pipeline)).isEmpty();
    assertThat(doctor(s, pipeline, 0)).containsPattern("WARN +connection");
    pipeline.config.putAll(newcomer.connectorConfig());
    assertThat(errors(pipeline)).isEmpty();
    assertThat(doctor(s, pipeline, 0)).containsPattern("WARN +connection");
  }

  private JavaProcess standalone(Scenario s, Pipeline pipeline, String run, String password) {
    Map<String, String> worker = Checkout.configProperties("connect-standalone.properties");
    worker.put("bootstrap.servers", s.broker.address());
    worker.put("listeners", "http://" + Ports.HOST + ":0");
    worker.put("plugin.path", s.servers.sandbox.dir().resolve("plugins").toString());
    worker.put("plugin.discovery", "service_load");
    worker.put("offset.storage.file.filename", folder.resolve("offsets").toString());
    Map<String, String> connector = new HashMap<>(pipeline.config);
    connector.put("name", pipeline.connector);
    connector.put("iotdb.password", password);

    JavaProcess process = s.servers.sandbox.process(s.name + "-" + run);
    s.closeAfter(process::kill);
    process.start(
        List.of("-Xmx512m", KafkaRelease.V4.loggingOption(process.dir())),
        KafkaRelease.V4.classPath(),
        "org.apache.kafka.connect.cli.ConnectStandalone",
        SandboxFiles.writeProperties(folder.resolve("worker.properties"), worker).toString(),
        SandboxFiles.writeProperties(folder.resolve("connector.properties"), connector).toString());
    return process;
  }

  private static Pipeline pipeline(Scenario s, IotdbNode node, IotdbUser user) {
    Pipeline pipeline = s.pipeline(s.name, s.worker, node);
    pipeline.config.putAll(user.connectorConfig());
    return pipeline;
  }

  private static void assertRefused(Scenario s, Pipeline pipeline, String key, String words) {
    assertThat(errors(pipeline))
        .containsOnlyKeys(key)
        .hasEntrySatisfying(key, error -> assertThat(error).contains(words));
    assertThat(doctor(s, pipeline, 1))
        .containsPattern("FAIL +connection")
        .contains(words)
        .doesNotContain(pipeline.config.get("iotdb.password"));
  }

  /** The worker's objections, by key. */
  private static Map<String, String> errors(Pipeline pipeline) {
    Map<String, String> config = new HashMap<>(pipeline.config);
    config.put("name", pipeline.connector);
    String path = "/connector-plugins/IoTDBWalSourceConnector/config/validate";
    JsonNode answer = pipeline.rest().call("PUT", path, JsonText.print(config));
    Map<String, String> errors = new HashMap<>();
    for (JsonNode each : answer.required("configs")) {
      each.at("/value/errors")
          .forEach(error -> errors.put(each.at("/value/name").asText(), error.asText()));
    }
    return errors;
  }

  private static String doctor(Scenario s, Pipeline pipeline, int expectedStatus) {
    JavaProcess doctor = s.command(pipeline, "doctor");
    assertThat(doctor.awaitExit()).as(doctor::log).isEqualTo(expectedStatus);
    return doctor.log();
  }
}
