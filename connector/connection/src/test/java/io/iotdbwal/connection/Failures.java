package io.iotdbwal.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

final class Failures {
  private Failures() {}

  /** Also checks that the message is one line, and that the trace shows no password. */
  static void assertFails(ThrowingCallable call, ConnectionException.Kind kind, String... words) {
    ConnectionException failure = catchThrowableOfType(ConnectionException.class, call);
    assertThat(failure).hasMessageContainingAll(words).hasMessageNotContaining("\n");
    assertThat(failure.kind()).isEqualTo(kind);
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).doesNotContain("Secret_");
  }
}
