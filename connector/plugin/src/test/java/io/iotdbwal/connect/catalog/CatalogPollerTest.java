package io.iotdbwal.connect.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.connect.SilentPort;
import io.iotdbwal.connect.TaskRig;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.connection.ConnectionException;
import io.iotdbwal.connection.ConnectionException.Kind;
import io.iotdbwal.connection.ConnectionException.Setting;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.ManualTime;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When IoTDB is asked, and what a task does while it gives no answer. */
class CatalogPollerTest {
  @TempDir Path dir;

  private final FakeIotdb iotdb = new FakeIotdb();
  private final ManualTime time = new ManualTime();
  private final ManualThreads jobs = new ManualThreads();
  private final List<Boolean> scheduled = new ArrayList<>();
  private final CatalogPoller poller =
      new CatalogPoller(
          iotdb::open, (catalog, connection) -> scheduled.add(connection != null), time, 10_000, 1);

  CatalogPollerTest() {
    poller.start(jobs, "plant");
  }

  @Test
  void requestsAreMergedAndDoNotPutOffTheNextPoll() {
    run(100);
    for (int i = 0; i < 10; i++) {
      poller.requestReading();
      run(100);
    }
    run(9000);

    assertThat(scheduled).containsExactly(true, false, false, true);
    assertThat(iotdb.logins).isOne();
  }

  @Test
  void failuresBackOffWhateverIsRequestedAndLeaveTheLastReading() {
    run(100);
    Catalog before = poller.latest();
    iotdb.failure = Kind.REFUSED;
    List<Long> seconds = new ArrayList<>();

    for (long millis = 0; millis < 100_000; millis += 100) {
      int logins = iotdb.logins;
      poller.requestReading();
      run(100);
      if (iotdb.logins > logins) {
        seconds.add(millis / 1000);
      }
    }

    assertThat(seconds).containsExactly(1L, 3L, 7L, 15L, 31L, 61L, 91L);
    assertThat(poller.latest()).isNotNull().isSameAs(before);
    assertThat(poller.isFailing()).isTrue();
    assertThat(iotdb.openConnections).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aWrongPasswordIsTriedTooSeldomToLockTheUserOut(int tasks) {
    List<Long> minutes = new ArrayList<>();
    long start = time.monotonicMillis();
    Supplier<Connection> refusing =
        () -> {
          minutes.add((time.monotonicMillis() - start) / 60_000);
          throw ConnectionException.refused(Setting.PASSWORD, "Wrong password", "Correct it");
        };
    CatalogPoller refused = new CatalogPoller(refusing, (catalog, open) -> {}, time, 100, tasks);
    refused.start(jobs, "other");

    for (int second = 0; second < 11 * 60 * tasks; second++) {
      refused.requestReading();
      run(1000);
    }

    assertThat(minutes).containsExactly(0L, 5L * tasks, 10L * tasks);
  }

  @Test
  void aListingOfDevicesThatAlwaysFailsBacksOffToALongInterval() {
    List<Long> times = new ArrayList<>();
    CatalogPoller.Listener failing =
        (catalog, connection) -> {
          times.add(time.monotonicMillis());
          FakeIotdb.failing(Kind.QUERY_FAILED).run();
        };
    new CatalogPoller(iotdb::open, failing, time, 100_000, 1).start(jobs, "other");

    run(400_000);

    assertThat(times)
        .extracting(at -> (at - times.get(0)) / 1000)
        .containsExactly(0L, 1L, 3L, 7L, 15L, 31L, 63L, 127L, 227L, 327L);
  }

  @Test
  void aLoginThatOutlastsTheTaskIsClosedAndPublishesNothing() {
    iotdb.duringLogin = poller::close;
    run(100);

    assertThat(iotdb.logins).isOne();
    assertThat(iotdb.openConnections).isZero();
    assertThat(scheduled).isEmpty();
  }

  @Test
  void aRestartOfIotdbBetweenTwoPollsIsNoFailure() {
    run(100);
    iotdb.restart();
    run(10_000);

    assertThat(scheduled).hasSize(2);
    assertThat(poller.isConnected()).isTrue();
    assertThat(iotdb.openConnections).isOne();
  }

  @ParameterizedTest
  @EnumSource
  void streamingGoesOnAndTheLogAndTheGaugeSayWhy(Kind kind) throws IOException {
    iotdb.failure = kind;
    try (TaskRig rig = rig().withoutThreads().connectWith((settings, cluster) -> iotdb.open())) {
      rig.start();
      for (int outage = 1; outage <= 2; outage++) {
        iotdb.failure = kind;
        for (int retry = 0; retry < 3; retry++) {
          rig.run(30_000).jobs.turn(ManualThreads.CATALOG);
        }
        assertThat(rig.times()).hasSize(3);
        assertThat(rig.attribute("connection", "", "Connected")).isEqualTo(0L);
        assertThat(rig.warnings())
            .filteredOn(line -> line.contains("It is " + kind))
            .hasSize(outage);

        iotdb.failure = null;
        rig.run(30_000).jobs.turn(ManualThreads.CATALOG);
        assertThat(rig.attribute("connection", "", "Connected")).isEqualTo(1L);
      }
      rig.stop();

      assertThat(rig.attribute("connection", "", "Connected")).isNull();
      assertThat(rig.jobs.running()).doesNotContain(ManualThreads.CATALOG);
      assertThat(iotdb.openConnections).isZero();
    }
  }

  @Test
  void aTaskStartsStreamsAndStopsWhileIotdbsPortIsSilent() throws IOException {
    try (SilentPort port = new SilentPort();
        TaskRig rig = rig()) {
      rig.set("iotdb.node.urls", port.address()).set("iotdb.user", "u").set("iotdb.password", "p");

      assertThat(rig.set("record.columns", "table").start().drain().times()).hasSize(3);
      assertThat(rig.attribute("connection", "", "Connected")).isEqualTo(0L);
    }
  }

  @Test
  void withNoConnectionThereIsNoPollerAndNoGauge() throws IOException {
    try (TaskRig rig = rig().withoutThreads().start()) {
      assertThat(rig.jobs.running()).doesNotContain(ManualThreads.CATALOG);
      assertThat(rig.attribute("connection", "", "Connected")).isNull();
    }
  }

  private TaskRig rig() throws IOException {
    Path node = RegionFolder.emptyDataNode(dir);
    RegionFolder.of(node, "root.sg-1").add(0, 0, new WalWriter().requests(1, 3).sealed());
    return new TaskRig(node);
  }

  private void run(long millis) {
    for (long passed = 0; passed < millis; passed += 100) {
      jobs.turnAll();
      time.advance(100);
    }
  }
}
