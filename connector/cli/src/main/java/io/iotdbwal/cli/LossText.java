package io.iotdbwal.cli;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.connect.status.OpenGap;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.slot.Evictions;
import io.iotdbwal.source.Contents;
import io.iotdbwal.source.Written;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints for people what is known of an open gap, or of evicted files. */
final class LossText {
  private final PrintWriter out;
  private final Timestamps times;

  LossText(PrintWriter out, Timestamps times) {
    this.out = out;
    this.times = times;
  }

  static String state(OpenGap gap) {
    return gap.partlyRepaired() ? "partly repaired" : "not repaired";
  }

  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  void print(Region region, OpenGap gap) {
    out.printf("%nOpen gap %s%n", WalFolder.cell(gap.id()));
    line("region", WalFolder.cell(region.folder()));
    line("state", state(gap));
    line("cause", String.join(", ", gap.causes()) + ", in " + count(gap.skippedFiles(), "file"));
    if (gap.detectedAt() != null) {
      line("found", Instant.ofEpochMilli(gap.detectedAt()).toString());
    }
    line("written", written(gap.written()));
    if (gap.contents() != null) {
      print(gap.contents());
    }
    // For an evicted file, this would only repeat the cause.
    if (gap.contents() == null || gap.causes().size() > 1) {
      line("detail", Text.quote(gap.detail()));
    }
  }

  void print(Region region, Evictions evicted) {
    out.printf("%nEvicted: %s%n", count(evicted.files(), "file"));
    line("region", WalFolder.cell(region.folder()));
    line("written", written(evicted.written()));
    print(evicted.contents());
  }

  private void print(Contents contents) {
    String atLeast = contents.complete() ? "" : "at least ";
    line("rows", atLeast + contents.rows() + during(contents.rowTimes()));
    line("deletes", atLeast + contents.deletes() + during(contents.deleteTimes()));
    List<String> devices = contents.devices().stream().map(Contents.Device::name).toList();
    if (!devices.isEmpty()) {
      line("devices", Text.quote(devices) + (contents.moreDevices() ? ", and more" : ""));
    }
  }

  private String during(@Nullable TimeRange range) {
    return range == null ? "" : ", for " + times.print(range);
  }

  private static String written(Written written) {
    Long from = written.from();
    Long to = written.to();
    if (from == null) {
      return to == null ? "unknown" : "before " + Instant.ofEpochMilli(to);
    }
    return to == null
        ? "after " + Instant.ofEpochMilli(from)
        : "between " + Instant.ofEpochMilli(from) + " and " + Instant.ofEpochMilli(to);
  }

  private void line(String label, String text) {
    out.printf("  %-8s %s%n", label, text);
  }
}
