package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.KafkaBroker;
import io.iotdbwal.testing.servers.KafkaRelease;
import io.iotdbwal.testing.servers.Ports;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The {@code verify} command on a broker with SASL and ACLs, and an exactly-once worker. */
@Tag("faults")
@ExtendWith(EndToEnd.class)
class VerifyKafkaIT {
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required";
  private static final String SECRET = "kafka-secret-1";

  @TempDir Path dir;

  private final String secured = "127.0.0.1:" + Ports.free();

  @Test
  void itNeedsOnlyToReadTheTopicsAndNamesWhatIsRefused(Scenario s) throws Exception {
    KafkaBroker broker = securedBroker(s);
    ConnectWorker worker =
        s.servers.sandbox.worker(broker, s.name).property("exactly.once.source.support", "enabled");
    s.closeAfter(worker.process()::kill);
    Pipeline pipeline =
        VerifyRun.connect(s, s.pipeline(s.name, worker.start().awaitReady(), s.node)).start();
    s.write(3, 10);

    assertThat(verify(s, pipeline, null).exits(2).output()).contains("needs --command-config");
    assertThat(verify(s, pipeline, "wrong-secret").exits(2).output())
        .contains("Invalid username or password")
        .doesNotContain("wrong-secret");
    allowReading(broker, s.name + "-heartbeat");
    assertThat(verify(s, pipeline, SECRET).exits(2).output())
        .contains("may not see the topic \"" + s.name + "." + s.database);

    allowReading(broker, s.name + ".");
    assertThat(verify(s, pipeline, SECRET).exits(0).output())
        .containsPattern("and 30 rows from IoTDB")
        .doesNotContain(SECRET);
  }

  private KafkaBroker securedBroker(Scenario s) {
    KafkaBroker broker = s.servers.sandbox.broker(KafkaRelease.V4);
    s.closeAfter(broker.process()::kill);
    return broker
        .listener("SASL_PLAINTEXT", secured)
        .property("sasl.enabled.mechanisms", "PLAIN")
        .property(
            "listener.name.sasl_plaintext.plain.sasl.jaas.config",
            LOGIN + " user_checker=\"" + SECRET + "\";")
        .property(
            "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
        .property("super.users", "User:ANONYMOUS")
        .start()
        .awaitReady();
  }

  private static void allowReading(KafkaBroker broker, String topicPrefix) throws Exception {
    AclBinding acl =
        new AclBinding(
            new ResourcePattern(ResourceType.TOPIC, topicPrefix, PatternType.PREFIXED),
            new AccessControlEntry(
                "User:checker", "*", AclOperation.READ, AclPermissionType.ALLOW));
    try (Admin admin = broker.admin()) {
      admin.createAcls(List.of(acl)).all().get();
      await("the ACL")
          .until(() -> admin.describeAcls(AclBindingFilter.ANY).values().get().contains(acl));
    }
  }

  private VerifyRun verify(Scenario s, Pipeline pipeline, String password) {
    if (password == null) {
      return VerifyRun.of(s.command(pipeline, "verify", "--bootstrap-server", secured));
    }
    Path file =
        SandboxFiles.writeProperties(
            dir.resolve("client.properties"),
            Map.of(
                "bootstrap.servers", secured,
                "group.id", "not-allowed",
                "security.protocol", "SASL_PLAINTEXT",
                "sasl.mechanism", "PLAIN",
                "sasl.jaas.config",
                    LOGIN + " username=\"checker\" password=\"" + password + "\";"));
    return VerifyRun.of(s.command(pipeline, "verify", "--command-config", file.toString()));
  }
}
