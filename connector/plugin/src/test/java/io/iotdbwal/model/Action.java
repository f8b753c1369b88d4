package io.iotdbwal.model;

/** What can happen in one step. An action that does not apply at that moment does nothing. */
enum Action {
  ROW(Group.WRITES, 12, "logs a row"),
  TABLET(Group.WRITES, 4, "logs a tablet"),
  DELETE(Group.WRITES, 3, "logs a delete, once for each open memtable"),
  SPLIT(Group.ODD_WRITES, 3, "logs the first fragment of a request"),
  FAILED(Group.ODD_WRITES, 2, "logs a row of a failed request, whose index is used again"),
  NOTHING(Group.ODD_WRITES, 1, "logs only the separator of a request"),
  TORN(Group.ODD_WRITES, 2, "logs a row whose last bytes are still to come"),
  SNAPSHOT(Group.ODD_WRITES, 1, "rolls, and logs a snapshot"),
  REPLICATED(Group.REPLICATION, 4, "logs a row from another replica"),
  ROLL(Group.WRITES, 7, "rolls"),
  SEAL(Group.WRITES, 1, "seals its file, and has not yet opened the next"),
  CLEAN_UP(Group.DELETIONS, 4, "deletes one older file"),
  FLUSH(Group.DELETIONS, 3, "rolls, and deletes all older files"),
  RESTART(Group.DELETIONS, 1, "opens a new file after a clean restart"),
  REPAIR_IN_PLACE(Group.REPAIR, 2, "crashes, and cuts its file back in place"),
  REPAIR_BY_COPY(Group.REPAIR_BY_COPY, 2, "crashes, and replaces its file by a shorter copy"),
  CUT(Group.DAMAGE, 2, "has an older file cut short by accident"),
  CORRUPT(Group.DAMAGE, 1, "has an entry's type overwritten in an older file"),
  REMOVE(Group.REMOVAL, 2, "is removed"),

  POLL(Group.READING, 8, "each task polls once"),
  RUN(Group.READING, 4, "the tasks poll for a while"),
  CATCH_UP(Group.READING, 2, "the tasks catch up, and all offsets are stored"),
  COMMIT(Group.READING, 4, "offsets are stored; at least once, maybe not the latest"),
  TIDY(Group.READING, 3, "the slot reclaims and evicts"),
  IDLE(Group.READING, 1, "time passes without a poll"),
  CRASH_AND_START(Group.CRASHES, 3, "the worker is killed, and starts again"),
  CRASH(Group.DOWNTIME, 2, "the worker is killed"),
  STOP(Group.DOWNTIME, 1, "the worker stores its offsets, and stops"),
  OUTAGE(Group.DOWNTIME, 1, "the worker loses Kafka, and stops its tasks"),
  START(Group.DOWNTIME, 4, "the worker starts"),
  STOP_PIN(Group.PIN_DOWNTIME, 1, "pin stops"),
  START_PIN(Group.PIN_DOWNTIME, 2, "pin starts"),
  PAUSE_LINKING(Group.PAUSES, 2, "the worker's linking thread gets no turns"),
  PAUSE_PIN(Group.PAUSES, 1, "pin's linking thread gets no turns"),
  RESUME(Group.PAUSES, 3, "all linking threads get turns again"),
  LOSE_EVENTS(Group.PAUSES, 2, "the watchers' queues overflow"),
  FAIL_WORKER(Group.IO_ERRORS, 2, "gives the worker I/O errors"),
  FAIL_PIN(Group.IO_ERRORS, 1, "gives pin I/O errors"),
  HEAL(Group.IO_ERRORS, 3, "the I/O errors end");

  final Group group;
  final int weight;
  final String text;

  /** Each seed leaves some groups out, so that the others meet more often. */
  enum Group {
    WRITES(100, true),
    READING(100, true),
    ODD_WRITES(70, true),
    REPLICATION(40, true),
    DELETIONS(85, true),
    REMOVAL(50, true),
    CRASHES(70, true),
    DOWNTIME(60, true),
    REPAIR(35, false),
    REPAIR_BY_COPY(15, false),
    DAMAGE(35, false),
    PIN_DOWNTIME(30, false),
    PAUSES(35, false),
    IO_ERRORS(35, false);

    /** The share of the seeds that have this group. */
    final int percent;

    /** Whether {@code pin} is meant to get through this with no gap. */
    final boolean harmless;

    Group(int percent, boolean harmless) {
      this.percent = percent;
      this.harmless = harmless;
    }
  }

  Action(Group group, int weight, String text) {
    this.group = group;
    this.weight = weight;
    this.text = text;
  }

  /** Whether IoTDB or an accident does this to a region's files. */
  boolean changesFiles() {
    return compareTo(REMOVE) <= 0;
  }
}
