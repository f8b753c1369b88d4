package io.iotdbwal.model;

/** The ways in which a run can break the connector's promises. */
enum Violation {
  /** A task, a job or a start threw without an I/O error to excuse it, or never came to rest. */
  FAILURE,
  /** A record is not what was logged at its position. */
  INVENTED,
  /** A record does not follow the one before it, by position or in the log. */
  DISORDER,
  /** A change came twice, and no stale offset explains it. */
  DUPLICATE,
  /** The first record of a change does not lie above the region's earlier records. */
  POSITION_WENT_BACK,
  /** The position passed a change with neither a record nor a report. */
  SILENT_LOSS,
  /** With all faults ended, the tasks did not get to a change by themselves. */
  STALL,
  /** Kafka has a change that IoTDB's repair cut, and no {@code rewound} gap says so. */
  SILENT_REWIND,
  /** A gap or a loss, although every file was linked and nothing was damaged. */
  GAP_WITHOUT_HARM,
  /** The stored gap counter is not the sum of the events. */
  MISCOUNT,
  /** A job, a file or a watcher outlived the connector. */
  LEAK
}
