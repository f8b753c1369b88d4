package io.iotdbwal.connection;

import static io.iotdbwal.connection.ConnectionException.Kind.REFUSED;
import static io.iotdbwal.connection.ConnectionException.Kind.UNREACHABLE;
import static io.iotdbwal.connection.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoginTest {
  @AutoClose private final MockNode first = new MockNode();
  @AutoClose private final MockNode second = new MockNode();

  LoginTest() throws IOException {}

  @Test
  void wrongPasswordIsTriedOnce() {
    assertFails(() -> open("Secret_wrong"), REFUSED, "refuses the user reader", "iotdb.password");
    assertThat(second.requests).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"820,iotdb.password", "822,password_lock_time_minutes"})
  void expiredPasswordOrLockedUserIsNoOutage(int code, String remedy) {
    first.loginCode = code;
    assertFails(() -> open(MockNode.PASSWORD), REFUSED, "refuses the user reader", remedy);
    assertThat(second.requests).isEmpty();
  }

  @Test
  void nodeThatIsNotReadyIsPassedOver() {
    first.loginCode = 301;
    second.version = "1.3.4";
    try (Connection connection = open(MockNode.PASSWORD)) {
      assertThat(connection.server().version()).isEqualTo("1.3.4");
    }
    second.loginCode = 301;
    assertFails(
        () -> open(MockNode.PASSWORD),
        UNREACHABLE,
        first.address() + " takes no login",
        second.address() + " takes no login");
  }

  @Test
  void missingClusterIdIsNoMatch() {
    first.answer("SHOW CLUSTERID", "ClusterId");
    assertFails(first::open, UNREACHABLE, "IoTDB gives nothing for ClusterId");
  }

  @Test
  void settingsShowNoPassword() {
    var store = new ConnectionSettings.TrustStore(Path.of("trust.p12"), "Secret_store");
    assertThat(store + " " + new ConnectionSettings(List.of(), "reader", "Secret_1", store))
        .contains("reader")
        .doesNotContain("Secret_");
  }

  @ParameterizedTest
  @ValueSource(strings = {"db-1.example.com:6667", "my_db:1", "10.0.0.1:65535", "[::1]:6667"})
  void addressIsReadAsItIsWritten(String text) {
    assertThat(Address.parse(text)).hasToString(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"db", ":1", "db:", "db:0", "db:65536", "::1:6667", "jdbc:iotdb://db:1", "a:1 b:2"})
  void anyOtherAddressIsRefused(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Address.parse(text))
        .withMessageContaining("host:port");
  }

  private Connection open(String password) {
    List<Address> both = List.of(first.address(), second.address());
    return Connection.open(new ConnectionSettings(both, "reader", password, null), null);
  }
}
