package io.iotdbwal.model;

import static io.iotdbwal.model.Connector.INTERVAL_MILLIS;

import io.iotdbwal.testing.ManualTime;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.connect.source.SourceRecord;

/** Takes a trace's steps on one thread, then lets the connector catch up. */
final class Simulation {
  private static final long STEP_MILLIS = 5;
  private static final long TICK_MILLIS = 200;
  private static final long QUIET_MILLIS = 4 * INTERVAL_MILLIS;
  private static final int MAX_POLLS = 5000;

  private final Setup setup;
  private final Consumer<Object> journal;
  private final ManualTime time = new ManualTime();
  private final MemoryDisk disk;
  private final Server server;
  private final Kafka kafka;
  private final Connector connector;
  private final List<Jvm> jvms;
  private final List<Message> sent = new ArrayList<>();

  private long tidyAt;

  /** Whether anything has happened that could excuse a gap. */
  private boolean harmed;

  private Simulation(Trace trace, Consumer<Object> journal) throws IOException {
    this.setup = trace.setup();
    this.journal = journal;
    disk = new MemoryDisk(time, setup.events());
    // The releases that repair by copy write V3.
    boolean copies =
        trace.steps().stream().anyMatch(step -> step.action() == Action.REPAIR_BY_COPY);
    server =
        new Server(
            new WalFolders(disk, copies ? 3 : 2, setup.smallSegments(), this::afterFileChange),
            time);
    kafka = new Kafka(setup.delivery());
    connector = new Connector(setup, kafka, new Jvm(disk, time), new Jvm(disk, time));
    jvms = List.of(connector.worker, connector.pin);
    harmed = setup.slotMaxBytes() != Setup.NO_LIMIT;
  }

  /** The journal gets each step and each message as it happens. */
  static History run(Trace trace, Consumer<Object> journal)
      throws IOException, InterruptedException {
    return new Simulation(trace, journal).run(trace.steps());
  }

  private History run(List<Step> steps) throws IOException, InterruptedException {
    long caughtUpAt;
    try {
      // The connector starts on an empty node, so that it owes Kafka every change.
      connector.startPin();
      connector.start();
      poll();
      kafka.commit(0);
      for (Step step : steps) {
        take(step);
      }
      recover();
      caughtUpAt = time.monotonicMillis();
      probe();
    } finally {
      // A worker that lost Kafka ends its jobs only once it has a successor.
      jvms.forEach(Jvm::heal);
      connector.start();
      connector.stop();
      connector.stopPin();
    }
    boolean epochsKept = setup.hasSlot() && !connector.worker.hadWriteErrors();
    return new History(
        setup, server.changes, sent, kafka.branches(), caughtUpAt, harmed, epochsKept, leftOpen());
  }

  private void take(Step step) throws IOException, InterruptedException {
    journal.accept(step);
    time.advance(STEP_MILLIS);
    harmed |= !step.action().group.harmless;
    if (step.action().changesFiles()) {
      server.take(step);
      return;
    }
    switch (step.action()) {
      case POLL -> poll();
      case RUN -> pollFor(INTERVAL_MILLIS / 4 * (1 + step.among(6)));
      case CATCH_UP -> catchUp();
      case COMMIT -> kafka.commit(step.among(4));
      case TIDY -> jvms.forEach(Jvm::tidy);
      case IDLE -> idle(INTERVAL_MILLIS * (1 + step.among(15)));
      case CRASH -> connector.stop();
      case CRASH_AND_START -> {
        connector.stop();
        start();
      }
      case STOP -> {
        kafka.commit(0);
        connector.stop();
      }
      case OUTAGE -> {
        kafka.offsets.setDown(true);
        connector.stop();
        kafka.offsets.setDown(false);
      }
      case START -> start();
      case STOP_PIN -> connector.stopPin();
      case START_PIN -> connector.startPin();
      case PAUSE_LINKING -> connector.worker.linkingPaused = true;
      case PAUSE_PIN -> connector.pin.linkingPaused = true;
      case RESUME -> jvms.forEach(jvm -> jvm.linkingPaused = false);
      case LOSE_EVENTS -> disk.watchers.overflow();
      case FAIL_WORKER -> connector.worker.fail(step);
      case FAIL_PIN -> connector.pin.fail(step);
      case HEAL -> heal();
      default -> throw new IllegalArgumentException("Unknown step: " + step);
    }
    link();
  }

  private void start() throws IOException {
    if (!setup.hasSlot() && !connector.isRunning()) {
      server.noteStartWithoutSlot(kafka::knows);
    }
    connector.start();
  }

  /** Ends all faults, after which the connector must get to the end of every log by itself. */
  private void recover() throws IOException, InterruptedException {
    journal.accept("All faults end, and the tasks catch up");
    jvms.forEach(jvm -> jvm.linkingPaused = false);
    heal();
    connector.startPin();
    start();
    for (Generation region : server.regions()) {
      server.finishRequest(region);
    }
    catchUp();
  }

  /** Logs once more in each region. Nothing older may have waited for that. */
  private void probe() throws IOException, InterruptedException {
    for (Generation region : server.regions()) {
      take(new Step(Action.ROLL, region.region, 0));
      take(new Step(Action.ROW, region.region, 0));
    }
    catchUp();
  }

  private void afterFileChange() {
    harmed |= !link();
  }

  /** Gives the linking jobs their turns, and returns whether one has seen all files. */
  private boolean link() {
    jvms.forEach(Jvm::link);
    boolean watched = setup.events() && isLinking();
    if (watched) {
      server.noteSeen();
    }
    return watched;
  }

  private boolean isLinking() {
    return jvms.stream().anyMatch(Jvm::isLinking);
  }

  /** Leaves time for a retry, so that a job counts as linking only once it has recovered. */
  private void heal() {
    if (jvms.stream().anyMatch(Jvm::isFailing)) {
      jvms.forEach(Jvm::heal);
      idle(INTERVAL_MILLIS);
    }
  }

  /** Lets time pass, with the jobs taking their turns. */
  private void idle(long millis) {
    for (long left = millis; left > 0; left -= INTERVAL_MILLIS) {
      time.advance(Math.min(left, INTERVAL_MILLIS));
      link();
      if (time.monotonicMillis() >= tidyAt) {
        tidyAt = time.monotonicMillis() + INTERVAL_MILLIS;
        jvms.forEach(Jvm::tidy);
      }
    }
  }

  /** Returns whether anything but heartbeats came. */
  private boolean poll() throws IOException, InterruptedException {
    boolean news = false;
    for (SourceRecord record : connector.poll()) {
      Message message = kafka.send(record, time.monotonicMillis());
      sent.add(message);
      journal.accept(message);
      news |= message.isData() || message.isGap();
    }
    return news;
  }

  private boolean pollFor(long millis) throws IOException, InterruptedException {
    boolean news = false;
    long until = time.monotonicMillis() + millis;
    for (int polls = 0; time.monotonicMillis() < until; polls++) {
      if (polls > MAX_POLLS) {
        throw new IllegalStateException("The tasks never come to rest");
      }
      news |= poll();
      idle(connector.isRunning() ? 1 : TICK_MILLIS);
    }
    return news;
  }

  private void catchUp() throws IOException, InterruptedException {
    for (int rounds = 0; pollFor(QUIET_MILLIS); rounds++) {
      if (rounds > 20) {
        throw new IllegalStateException("The tasks never stop sending");
      }
    }
    kafka.commit(0);
    jvms.forEach(Jvm::tidy);
    boolean stored = connector.isRunning() && !connector.worker.isFailing();
    if (stored) {
      server.noteStored();
    }
    // With a slot, what lasts is a link. Without one, it is a stored offset.
    if (setup.hasSlot() ? isLinking() : stored) {
      server.noteSeen();
    }
  }

  private List<String> leftOpen() {
    List<String> open = new ArrayList<>();
    for (Jvm jvm : jvms) {
      open.addAll(jvm.jobs.running());
      if (jvm.disk.openFiles() != 0) {
        open.add(jvm.disk.openFiles() + " files");
      }
    }
    if (disk.watchers.openWatchers() != 0) {
      open.add(disk.watchers.openWatchers() + " watchers");
    }
    return open;
  }
}
