package io.iotdbwal.cli;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The doctor's check that IoTDB's release logs a table delete that meets only flushed data. */
final class ReleaseChecks {
  private static final String TOPIC = "release";
  private static final String DELETE = "a table DELETE that meets only flushed data";
  private static final String ASK =
      "See what SHOW VERSION gives: 2.0.4 and older do not log " + DELETE;
  private static final Pattern SERVER_JAR = Pattern.compile("iotdb-server-(\\d.*)\\.jar");
  private static final Pattern RELEASE =
      Pattern.compile("(\\d{1,4})\\.(\\d{1,4})\\.(\\d{1,4})(\\D.*)?");

  /** It came out three weeks after the fix, and may or may not have it. */
  private static final int DOUBTFUL_PATCH = 5;

  /** The WAL format that came with 2.0.12. */
  private static final int LATE_FORMAT = 3;

  private ReleaseChecks() {}

  /** {@code home} is the folder that holds IoTDB's {@code lib/}, if this host can see it. */
  static void run(Findings findings, DataNode node, Path home, FileChecks.Seen seen) {
    if (seen.format() >= LATE_FORMAT) {
      findings.ok(TOPIC, "The WAL is in format V3, so this release logs " + DELETE);
      return;
    }
    String installed = installed(home);
    String release = installed == null ? node.firstRelease() : installed;
    Matcher parts = RELEASE.matcher(release == null ? "" : release.strip());
    if (!parts.matches()) {
      findings.unchecked(TOPIC, "IoTDB's release is unknown", ASK);
      return;
    }
    String name = WalFolder.cell(parts.group());
    String subject =
        installed == null
            ? "The node was first started by IoTDB " + name
            : Text.quote(home.resolve("lib")) + " holds IoTDB " + name;
    int major = Integer.parseInt(parts.group(1));
    boolean first = major == 2 && Integer.parseInt(parts.group(2)) == 0;
    int patch = Integer.parseInt(parts.group(3));
    if (major < 2 && seen.tables()) {
      findings.unchecked(TOPIC, subject + ", but its tables show an upgrade since", ASK);
    } else if (major < 2) {
      findings.ok(TOPIC, subject + ", which has no table model");
    } else if (first && patch < DOUBTFUL_PATCH) {
      findings.warn(
          TOPIC,
          subject
              + ", which does not log "
              + DELETE
              + ". Kafka keeps those rows, with no gap event",
          "If you delete from tables, upgrade IoTDB to 2.0.10 or later"
              + (installed == null ? ". SHOW VERSION tells whether that was done already" : ""));
    } else if (first && patch == DOUBTFUL_PATCH) {
      findings.unchecked(
          TOPIC,
          subject + ", which is not known to log " + DELETE,
          "If you delete from tables, try one with dump, or upgrade IoTDB to 2.0.10 or later");
    } else {
      findings.ok(TOPIC, subject + ", which is later than the releases that lose table deletes");
    }
  }

  /** An upgrade replaces the jars, but leaves the release in system.properties as it was. */
  private static @Nullable String installed(Path home) {
    try {
      List<String> releases =
          Disk.LOCAL.list(home.resolve("lib")).stream()
              .map(SERVER_JAR::matcher)
              .filter(Matcher::matches)
              .map(jar -> jar.group(1))
              .toList();
      return releases.size() == 1 ? releases.get(0) : null;
    } catch (IOException e) {
      return null;
    }
  }
}
