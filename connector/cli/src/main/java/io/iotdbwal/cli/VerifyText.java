package io.iotdbwal.cli;

import io.iotdbwal.io.Text;
import io.iotdbwal.resync.ResyncRequest;
import io.iotdbwal.verify.Outcome;
import io.iotdbwal.verify.Outcome.Kind;
import io.iotdbwal.verify.Report;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints the result of {@code verify} for people. */
final class VerifyText {
  /** With more scopes than this, those that are equal share one line. */
  private static final int MAX_LISTED = 20;

  private static final List<String> COUNTS =
      List.of("EQUAL", "MISSING", "EXTRA", "CHANGED", "UNCHECKED");

  private final Report report;
  private final Timestamps times;
  private final PrintWriter out;

  VerifyText(Report report, Timestamps times, PrintWriter out) {
    this.report = report;
    this.times = times;
    this.out = out;
  }

  void print(@Nullable Repairs repairs, long millis) {
    printCounts();
    printExamples();
    printReasons();
    if (repairs != null && !repairs.requests().isEmpty()) {
      printRequests(repairs.requests());
    }
    out.println();
    out.println(verdict(repairs));
    out.printf(
        Locale.ROOT,
        "Read %,d records from Kafka and %,d rows from IoTDB, in %.1f s.%n",
        report.records(),
        report.rows(),
        millis / 1000.0);
  }

  private void printCounts() {
    Table table =
        new Table(
            List.of("DATABASE", "TABLE", "EQUAL", "MISSING", "EXTRA", "CHANGED", "UNCHECKED"),
            Set.copyOf(COUNTS));
    long others = 0;
    long equalInOthers = 0;
    for (Report.Counts counts : report.scopes()) {
      if (report.scopes().size() > MAX_LISTED
          && counts.of(Kind.DIFFERENT) + counts.of(Kind.UNCHECKED) == 0) {
        others++;
        equalInOthers += counts.of(Kind.EQUAL);
        continue;
      }
      String name = counts.scope().table();
      table.add(
          WalFolder.cell(counts.scope().database()),
          name == null ? "-" : WalFolder.cell(name),
          number(counts.of(Kind.EQUAL)),
          number(counts.cells().getOrDefault(Outcome.MISSING, 0L)),
          number(counts.cells().getOrDefault(Outcome.EXTRA, 0L)),
          number(counts.cells().getOrDefault(Outcome.CHANGED, 0L)),
          number(counts.of(Kind.UNCHECKED)));
    }
    if (others > 0) {
      table.add("(" + others + " that are equal)", "", number(equalInOthers), 0, 0, 0, 0);
    }
    table.print(out);
  }

  private void printExamples() {
    if (report.examples().isEmpty()) {
      return;
    }
    out.println();
    Table table =
        new Table(List.of("KIND", "DEVICE", "TIME", "COLUMN", "IOTDB", "KAFKA"), Set.of());
    for (Report.Difference each : report.examples()) {
      table.add(
          Text.label(each.outcome()),
          WalFolder.cell(Report.name(each.device())),
          each.time(),
          WalFolder.cell(each.column()),
          value(each.inIotdb()),
          value(each.inKafka()));
    }
    table.print(out);
    long more = report.total(Kind.DIFFERENT) - report.examples().size();
    if (more > 0) {
      out.println("... and " + number(more) + " more");
    }
  }

  private void printReasons() {
    List<String> lines = new ArrayList<>();
    report
        .totals()
        .forEach(
            (outcome, cells) -> {
              if (outcome != Outcome.EQUAL && outcome.kind() != Kind.DIFFERENT) {
                lines.add(
                    "%s, %s: %s".formatted(title(outcome), cells(cells), outcome.explanation()));
              }
            });
    report.problems().forEach(problem -> lines.add("Incomplete: " + problem));
    report.notes().forEach(note -> lines.add("Note: " + note));
    if (!lines.isEmpty()) {
      out.println();
      lines.forEach(line -> out.println(line.endsWith(".") ? line : line + "."));
    }
  }

  private void printRequests(List<ResyncRequest> requests) {
    out.println();
    Table table = new Table(List.of("REGION", "REQUEST", "RANGE"), Set.of());
    for (ResyncRequest request : requests) {
      table.add(WalFolder.cell(request.region()), request.id(), times.print(request.range()));
    }
    table.print(out);
  }

  private String verdict(@Nullable Repairs repairs) {
    String equal = cells(report.total(Kind.EQUAL));
    if (report.verdict() == Kind.EQUAL) {
      return "Equal: Kafka matches IoTDB in " + equal + ".";
    } else if (report.verdict() == Kind.UNCHECKED) {
      return "Not fully checked: no difference was found in " + equal + ".";
    }
    String different =
        "Different: Kafka differs from IoTDB in " + cells(report.total(Kind.DIFFERENT));
    if (repairs == null) {
      return different + ". To send them again, run verify with --repair.";
    }
    return different
        + (repairs.requests().isEmpty() ? "." : ". Run verify again after the resyncs.");
  }

  private static String title(Outcome outcome) {
    return switch (outcome.kind()) {
      case UNCHECKED -> "Unchecked";
      case LEFT_OUT -> "Left out";
      default -> "Equal";
    };
  }

  private static String value(@Nullable String text) {
    return text == null ? "-" : Text.quote(text);
  }

  private static String cells(long count) {
    return number(count) + (count == 1 ? " cell" : " cells");
  }

  private static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }
}
