package io.iotdbwal.connection;

import static io.iotdbwal.connection.ConnectionException.Kind.REFUSED;
import static io.iotdbwal.connection.ConnectionException.Kind.UNREACHABLE;
import static io.iotdbwal.connection.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.connection.ConnectionSettings.TrustStore;
import io.iotdbwal.testing.Certificate;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  @TempDir static Path folder;
  private static Certificate ownHost;
  private static Certificate otherHost;

  @BeforeAll
  static void createCertificates() throws Exception {
    ownHost = Certificate.create(folder, "ip:127.0.0.1");
    otherHost = Certificate.create(folder, "dns:other.example");
  }

  @Test
  void trustedCertificateOfTheHostIsAccepted() throws Exception {
    try (MockNode node = serve(ownHost);
        Connection connection = open(node, ownHost.trustStore(), Certificate.PASSWORD)) {
      assertThat(connection.server().clusterId()).isEqualTo("c1");
    }
  }

  @Test
  void trustStoreMayBeInJksWhichNeedsNoPassword() throws Exception {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setCertificateEntry("node", ownHost.keys().getCertificate("node"));
    Path file = folder.resolve("trust.jks");
    try (OutputStream out = Files.newOutputStream(file)) {
      store.store(out, Certificate.PASSWORD.toCharArray());
    }
    try (MockNode node = serve(ownHost);
        Connection connection = open(node, file, null)) {
      assertThat(connection.server().clusterId()).isEqualTo("c1");
    }
  }

  @Test
  void trustedCertificateOfAnotherHostIsRefusedBeforeThePasswordIsSent() throws Exception {
    try (MockNode node = serve(otherHost)) {
      assertFails(
          () -> open(node, otherHost.trustStore(), Certificate.PASSWORD),
          REFUSED,
          "No subject alternative names matching IP address 127.0.0.1");
      assertThat(node.requests).isEmpty();
    }
  }

  @Test
  void untrustedCertificateIsRefused() throws Exception {
    try (MockNode node = serve(ownHost)) {
      assertFails(
          () -> open(node, otherHost.trustStore(), Certificate.PASSWORD),
          REFUSED,
          "The certificate of " + node.address() + " is refused",
          otherHost.trustStore().toString());
      assertThat(node.requests).isEmpty();
    }
  }

  @Test
  void unusableTrustStoreIsNamed() throws Exception {
    Path pem = Files.writeString(folder.resolve("ca.pem"), "-----BEGIN CERTIFICATE-----");
    Path store = ownHost.trustStore();
    try (MockNode node = serve(ownHost)) {
      assertFails(() -> open(node, store, "Secret_wrong"), REFUSED, "password was incorrect");
      assertFails(() -> open(node, store, null), REFUSED, "needs a password");
      assertFails(() -> open(node, folder.resolve("none"), null), REFUSED, "does not exist");
      assertFails(() -> open(node, pem, null), REFUSED, "Unrecognized keystore format");
    }
  }

  @Test
  void tlsOnOneSideAloneNamesIotdbsSettingAndNeverFallsBack() throws Exception {
    try (MockNode secure = serve(ownHost);
        MockNode plain = new MockNode()) {
      assertFails(secure::open, UNREACHABLE, "enable_thrift_ssl is false");
      assertFails(
          () -> open(plain, ownHost.trustStore(), Certificate.PASSWORD),
          UNREACHABLE,
          "enable_thrift_ssl is true");
      assertThat(plain.requests).isEmpty();
    }
  }

  private static MockNode serve(Certificate certificate) throws Exception {
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(certificate.keys(), Certificate.PASSWORD.toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    return new MockNode(context.getServerSocketFactory());
  }

  private static Connection open(MockNode node, Path trustStore, String password) {
    return Connection.open(
        new ConnectionSettings(
            List.of(node.address()),
            "reader",
            MockNode.PASSWORD,
            new TrustStore(trustStore, password)),
        null);
  }
}
