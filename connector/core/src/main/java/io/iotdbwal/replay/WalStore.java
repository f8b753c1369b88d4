package io.iotdbwal.replay;

import java.io.IOException;

/** Where a region's files are found: IoTDB's own folder, or the slot. Safe for several threads. */
public interface WalStore {
  /** The life with this generation, else the next later one, else the newest. */
  Listing list(long generation) throws IOException;

  /** The reader has found another life in the folder, with no removal seen in between. */
  default void startedAgain() {}

  /** Keeps a file that caused a gap for the operator, where that is possible. */
  default void keepEvidence(long generation, WalFile file) throws IOException {}
}
