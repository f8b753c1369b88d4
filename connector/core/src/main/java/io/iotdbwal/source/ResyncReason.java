package io.iotdbwal.source;

/** Why rows are sent from the data files, and not from the log. */
public enum ResyncReason {
  INITIAL,
  REPAIR,
  LOAD,
  REQUEST
}
