package io.iotdbwal.format;

import io.iotdbwal.change.Delete;

/**
 * One entry of a deletion file. It applies to that file's TsFile alone.
 *
 * @param beforeOffset it applies only to the chunks that start before this byte of the TsFile
 */
public record Deletion(Delete delete, long beforeOffset) {
  /** The offset of a deletion that applies to every chunk, as all do from IoTDB 2.0 on. */
  public static final long WHOLE_FILE = Long.MAX_VALUE;
}
