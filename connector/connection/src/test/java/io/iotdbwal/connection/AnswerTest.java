package io.iotdbwal.connection;

import static io.iotdbwal.connection.ConnectionException.Kind.QUERY_FAILED;
import static io.iotdbwal.connection.ConnectionException.Kind.UNREACHABLE;
import static io.iotdbwal.connection.Failures.assertFails;
import static io.iotdbwal.connection.MockNode.fetched;
import static io.iotdbwal.connection.MockNode.result;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.iotdb.common.rpc.thrift.TSStatus;
import org.apache.iotdb.service.rpc.thrift.TSCloseOperationReq;
import org.apache.iotdb.service.rpc.thrift.TSExecuteStatementResp;
import org.apache.iotdb.service.rpc.thrift.TSFetchResultsReq;
import org.apache.iotdb.service.rpc.thrift.TSFetchResultsResp;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** An answer is whole and in order, or an error. */
class AnswerTest {
  @AutoClose private final MockNode node = new MockNode();
  @AutoClose private final Connection connection = node.open();

  AnswerTest() throws IOException {}

  @Test
  void release133GivesTheOrderOfColumnsByName() {
    node.answers.put(
        "q", () -> result("a|b|c", "C|A|B").setColumnNameIndexMap(Map.of("a", 1, "b", 2, "c", 0)));
    assertThat(rows()).containsExactly("A B C");
  }

  @Test
  void laterReleasesGiveItByNumberWhichAlsoServesEqualNames() {
    node.answers.put(
        "q",
        () ->
            result("a|a|c", "C|A2|A1")
                .setColumnNameIndexMap(Map.of("a", 1, "c", 0))
                .setColumnIndex2TsBlockColumnIndexList(List.of(2, 1, 0)));
    assertThat(rows()).containsExactly("A1 A2 C");
  }

  @Test
  void answerMayEndWithAnEmptyFetch() {
    startLongAnswer("1");
    node.fetches.addAll(List.of(fetched(true, "2"), fetched(true), fetched(true, "3")));
    node.fetches.add(fetched(false));
    assertThat(rows()).containsExactly("1", "2", "3");
  }

  @Test
  void queryThatTheServerHasForgottenIsNoEnd() {
    startLongAnswer("1");
    node.fetches.add(new TSFetchResultsResp(new TSStatus(200), false, false).setMoreData(false));
    assertFails(this::rows, QUERY_FAILED, "dropped a query before its end");
  }

  @Test
  void timeOutInMidAnswerIsAnError() {
    startLongAnswer("1");
    node.fetches.add(new TSFetchResultsResp(new TSStatus(301).setMessage("late"), false, false));
    assertFails(this::rows, QUERY_FAILED, "301: late");
  }

  @Test
  void serverThatDiesInMidAnswerIsUnreachable() {
    startLongAnswer("1");
    assertFails(
        () -> connection.query(Dialect.TREE, null, "q", row -> kill()),
        UNREACHABLE,
        "Lost the connection to IoTDB at " + node.address());
  }

  @Test
  void lateAnswerIsNeverTakenForThatOfTheNextQuery() {
    CompletableFuture<TSExecuteStatementResp> late = new CompletableFuture<>();
    node.answers.put("slow", late::join);
    node.answer("q", "a", "1");
    try (Connection brief =
        Connection.open(node.settings().withTimeout(Duration.ofSeconds(2)), null)) {
      assertFails(() -> brief.query(Dialect.TREE, null, "slow", row -> {}), UNREACHABLE, "timed");
      late.complete(result("a", "late"));
      assertFails(() -> brief.query(Dialect.TREE, null, "q", row -> {}), UNREACHABLE, "Lost");
    }
  }

  @Test
  void closingFromAnotherThreadEndsAWait() {
    CompletableFuture<TSExecuteStatementResp> never = new CompletableFuture<>();
    node.answers.put(
        "q",
        () -> {
          connection.close();
          return never.join();
        });
    assertFails(this::rows, UNREACHABLE, "closed");
    never.complete(result("a"));
  }

  @Test
  void queryIsReleasedWhenItsConsumerFails() {
    startLongAnswer("1");
    node.requests.clear();
    assertThatThrownBy(() -> connection.query(Dialect.TREE, null, "q", row -> row.value(5)))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThat(node.requests(TSCloseOperationReq.class)).hasSize(1);
  }

  @Test
  void largeRowsAreFetchedFewAtATimeAndMayPassThriftsDefaultLimits() {
    startLongAnswer("x".repeat(20 << 20));
    for (int i = 0; i < 6; i++) {
      node.fetches.add(fetched(i < 5, "x".repeat(20 << 20)));
    }
    List<Integer> sizes = new ArrayList<>();
    connection.query(Dialect.TREE, null, "q", row -> sizes.add(((byte[]) row.value(0)).length));

    assertThat(sizes).hasSize(7).containsOnly(20 << 20);
    assertThat(node.requests(TSFetchResultsReq.class))
        .extracting(TSFetchResultsReq::getFetchSize)
        .containsOnly(1);
  }

  @Test
  void failedQueryIsNamedInOneLineAndLeavesTheConnectionUsable() {
    assertFails(this::rows, QUERY_FAILED, "700: Syntax error", "The query: q");
    node.answer("q", "a", "1");
    assertThat(rows()).containsExactly("1");
  }

  private void startLongAnswer(String cell) {
    node.answers.put("q", () -> result("a", cell).setMoreData(true));
  }

  private void kill() {
    try {
      node.close();
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private List<String> rows() {
    List<String> rows = new ArrayList<>();
    connection.query(
        Dialect.TREE,
        null,
        "q",
        row -> {
          List<String> cells = new ArrayList<>();
          for (int i = 0; i < row.names().size(); i++) {
            cells.add(new String((byte[]) row.value(i), UTF_8));
          }
          rows.add(String.join(" ", cells));
        });
    return rows;
  }
}
