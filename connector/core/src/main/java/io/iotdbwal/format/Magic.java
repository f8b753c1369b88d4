package io.iotdbwal.format;

import io.iotdbwal.io.OpenFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The marks at both ends of a WAL file, which name its format. */
final class Magic {
  static final int LENGTH = 6;

  // Formats.
  static final int UNKNOWN = 0;
  static final int V2 = 2;
  static final int V3 = 3;

  /** How much of each end is read to recognize another format. */
  private static final int PROBE = 16;

  private static final Pattern HEAD = Pattern.compile("V(\\d+)-WAL");
  private static final Pattern V1_TAIL = Pattern.compile("(?<!\\d-)WAL\\z");

  private Magic() {}

  /** The format that six bytes name, if it is one that we read. Else {@link #UNKNOWN}. */
  static int supported(byte[] bytes, int at) {
    return switch (new String(bytes, at, LENGTH, StandardCharsets.ISO_8859_1)) {
      case "V2-WAL" -> V2;
      case "V3-WAL" -> V3;
      default -> UNKNOWN;
    };
  }

  /**
   * The format named at the head of a file of six bytes or more, or {@link #UNKNOWN} if the head is
   * damaged.
   *
   * @throws UnsupportedWalException for a format that is known not to be ours
   */
  static int ofHead(OpenFile file, long size) throws IOException {
    int format = supported(FileBytes.exactly(file, 0, LENGTH), 0);
    if (format != UNKNOWN) {
      return format;
    }
    int length = (int) Math.min(PROBE, size);
    byte[] head = FileBytes.exactly(file, 0, length);
    Matcher other = HEAD.matcher(new String(head, StandardCharsets.ISO_8859_1));
    if (other.lookingAt()) {
      throw new UnsupportedWalException(
          "its format is " + other.group() + ", and only V2-WAL and V3-WAL can be read");
    }
    String tail =
        new String(FileBytes.exactly(file, size - length, length), StandardCharsets.ISO_8859_1);
    if (V1_TAIL.matcher(tail).find() || startsWithEntry(head)) {
      throw new UnsupportedWalException(
          "its format is V1, which IoTDB wrote before 1.3.3, and only V2 and V3 can be read");
    }
    return UNKNOWN;
  }

  /** A V1 file has no magic at its head. */
  private static boolean startsWithEntry(byte[] head) {
    return head.length >= Grammar.NODE_TYPE_OFFSET + Short.BYTES
        && EntryCodes.typeOf(head[0], ByteBuffer.wrap(head).getShort(Grammar.NODE_TYPE_OFFSET))
            != null;
  }
}
