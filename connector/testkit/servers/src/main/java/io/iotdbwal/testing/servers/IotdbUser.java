package io.iotdbwal.testing.servers;

import io.iotdbwal.connection.Address;
import io.iotdbwal.connection.ConnectionSettings;
import java.util.List;
import java.util.Map;

/** A user of an {@link IotdbCluster}, and the ways to connect as that user. */
public final class IotdbUser {
  private final String name;
  private final String password;
  private final List<Address> nodes;

  IotdbUser(String name, String password, List<IotdbNode> nodes) {
    this.name = name;
    this.password = password;
    this.nodes = nodes.stream().map(node -> new Address(node.host(), node.rpcPort())).toList();
  }

  public String password() {
    return password;
  }

  /** For {@code Connection.open}. */
  public ConnectionSettings settings() {
    return new ConnectionSettings(nodes, name, password, null);
  }

  /** The keys that give a connector this connection. */
  public Map<String, String> connectorConfig() {
    String urls = String.join(",", nodes.stream().map(Address::toString).toList());
    return Map.of("iotdb.node.urls", urls, "iotdb.user", name, "iotdb.password", password);
  }
}
