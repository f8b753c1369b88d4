package io.iotdbwal.connection;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where and how to connect. No password is in its text.
 *
 * @param nodes tried in order, and no other address is ever contacted
 * @param trustStore null for a connection without TLS
 * @param timeout how long IoTDB may stay silent after a query before it counts as unreachable
 */
public record ConnectionSettings(
    List<Address> nodes,
    String user,
    String password,
    @Nullable TrustStore trustStore,
    Duration timeout) {
  /** A PKCS12 or JKS file of the certificates that may vouch for a DataNode. */
  public record TrustStore(Path file, @Nullable String password) {
    @Override
    public String toString() {
      return file.toString();
    }
  }

  /** Settings with the time-out that IoTDB itself gives a query by default. */
  public ConnectionSettings(
      List<Address> nodes, String user, String password, @Nullable TrustStore trustStore) {
    this(nodes, user, password, trustStore, Duration.ofMinutes(1));
  }

  public ConnectionSettings withTimeout(Duration other) {
    return new ConnectionSettings(nodes, user, password, trustStore, other);
  }

  @Override
  public String toString() {
    return user + " at " + nodes + (trustStore == null ? "" : " with TLS");
  }
}
