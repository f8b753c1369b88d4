package io.iotdbwal.connect.record;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * Legal topic names that are distinct for distinct databases and tables, even to Kafka, for which
 * {@code .} and {@code _} are the same.
 */
public final class TopicNames {
  private static final int MAX_LENGTH = 249;
  private static final int HASH_BYTES = 16;
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private TopicNames() {}

  public static String ofTree(String prefix, String database) {
    return fit(prefix + "." + escape(database, true, false));
  }

  /** Kafka takes {@code _} for {@code .}, so the database escapes both, and ends at the first. */
  public static String ofTable(String prefix, String database, String table) {
    // A table database called root would otherwise share topics with the tree model.
    String head = database.equals("root") ? "--72oot" : escape(database, false, false);
    return fit(prefix + "." + head + "." + escape(table, false, true));
  }

  private static String escape(String name, boolean keepDots, boolean keepUnderscores) {
    byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < bytes.length; i++) {
      byte next = bytes[i];
      if (isPlain(next)
          || (next == '.' && keepDots)
          || (next == '_' && keepUnderscores)
          || (next == '-' && i + 1 < bytes.length && isPlain(bytes[i + 1]))) {
        escaped.append((char) next);
      } else if (next == '_') {
        escaped.append("-_");
      } else {
        escaped.append("--").append(HEX.toHexDigits(next));
      }
    }
    return escaped.toString();
  }

  private static boolean isPlain(byte ascii) {
    return ascii > 0 && Character.isLetterOrDigit(ascii);
  }

  /** No escaped name has three hyphens in a row, so a shortened one equals no other. */
  private static String fit(String topic) {
    if (topic.length() <= MAX_LENGTH) {
      return topic;
    }
    try {
      byte[] hash =
          MessageDigest.getInstance("SHA-256").digest(topic.getBytes(StandardCharsets.UTF_8));
      String suffix = "---" + HEX.formatHex(hash, 0, HASH_BYTES);
      return topic.substring(0, MAX_LENGTH - suffix.length()) + suffix;
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java has SHA-256", e);
    }
  }
}
