package io.iotdbwal.model;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Platform;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.ManualTime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The process of the worker or of {@code pin}: its own jobs and I/O errors, on the shared disk. */
final class Jvm {
  private static final List<List<Call>> FAILING_CALLS =
      List.of(
          List.of(Call.READ),
          List.of(Call.OPEN),
          List.of(Call.LIST),
          List.of(Call.STAT),
          List.of(Call.LINK),
          List.of(Call.DELETE),
          List.of(Call.WRITE_DURABLY, Call.CREATE, Call.CREATE_FOLDERS));

  /** A turn may leave work for the next, which a real thread would take at once. */
  private static final int LINK_TURNS = 3;

  final FaultyDisk disk;
  final ManualThreads jobs = new ManualThreads();
  final Platform platform;
  boolean linkingPaused;

  private boolean failing;
  private boolean writeErrors;

  Jvm(Disk shared, ManualTime time) {
    disk = new FaultyDisk(shared);
    platform = new Platform(disk, time, jobs);
  }

  /** Fails one kind of call on a region's files, in IoTDB's folder and in the slot. */
  void fail(Step step) {
    failing = true;
    for (Call call : FAILING_CALLS.get(step.among(FAILING_CALLS.size()))) {
      writeErrors |= call == Call.CREATE;
      disk.fail(call, path -> isOf(step.region(), path), new IOException(call + " fails"));
    }
  }

  void heal() {
    failing = false;
    disk.heal();
  }

  boolean isFailing() {
    return failing;
  }

  /** Whether files could ever not be created. */
  boolean hadWriteErrors() {
    return writeErrors;
  }

  /** Whether a linking job runs, and nothing hinders it. */
  boolean isLinking() {
    return !linkingPaused && !failing && jobs.running().contains(ManualThreads.LINK);
  }

  void link() {
    for (int turn = 0; turn < LINK_TURNS && !linkingPaused; turn++) {
      jobs.turn(ManualThreads.LINK);
    }
  }

  /** Gives all other jobs a turn. */
  void tidy() {
    List.of(ManualThreads.RECLAIM, ManualThreads.LIMIT, ManualThreads.OUTAGE).forEach(jobs::turn);
  }

  private static boolean isOf(String region, Path path) {
    return (path + "/").contains("/" + region + "/");
  }
}
