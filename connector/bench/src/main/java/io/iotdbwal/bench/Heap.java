package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.util.regex.Pattern;

/** What a JVM's collector has logged. */
final class Heap {
  static final String LOG = "gc.log";

  private static final Pattern COLLECTION = Pattern.compile("\\d+M->(\\d+)M");

  private Heap() {}

  /** The most that was in use after a collection, and the count of full collections. */
  static String describe(JavaProcess process) {
    String log = SandboxFiles.read(process.dir().resolve(LOG));
    int most =
        COLLECTION
            .matcher(log)
            .results()
            .mapToInt(match -> Integer.parseInt(match.group(1)))
            .max()
            .orElseThrow(() -> new SandboxException("No collection is in " + LOG));
    long full = log.lines().filter(line -> line.contains("Pause Full")).count();
    return "at most " + most + " MB in use after a collection, " + full + " full collections";
  }
}
