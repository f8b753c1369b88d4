package io.iotdbwal.source;

/** Why changes are sent that are not from the log. */
public enum ResyncReason {
  INITIAL,
  REPAIR,
  LOAD,
  REQUEST,
  /** The region's database was dropped. There is a delete of everything, and no row. */
  DROP
}
