package io.iotdbwal.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.io.Text;
import io.iotdbwal.resync.ResyncRequest;
import io.iotdbwal.verify.Outcome;
import io.iotdbwal.verify.Report;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Prints the result of {@code verify} for programs. */
final class VerifyJson {
  private VerifyJson() {}

  static void print(Report report, @Nullable Repairs repairs, long millis, PrintWriter out) {
    ObjectNode root = new ObjectMapper().createObjectNode();
    root.put("result", Text.label(report.verdict()));
    counts(root, report::total, report.totals());
    ArrayNode scopes = root.putArray("scopes");
    for (Report.Counts each : report.scopes()) {
      ObjectNode scope = scopes.addObject();
      scope.put("database", each.scope().database()).put("table", each.scope().table());
      counts(scope, each::of, each.cells());
    }
    ArrayNode examples = root.putArray("examples");
    report.examples().forEach(each -> example(examples.addObject(), each));
    report.problems().forEach(root.putArray("problems")::add);
    report.notes().forEach(root.putArray("notes")::add);
    ArrayNode requests = root.putArray("requests");
    for (ResyncRequest each : repairs == null ? List.<ResyncRequest>of() : repairs.requests()) {
      ObjectNode request = requests.addObject().put("id", each.id()).put("region", each.region());
      request.put("from", each.range().from()).put("to", each.range().to());
    }
    root.put("records", report.records()).put("rows", report.rows());
    root.put("scans", report.scans()).put("elapsed_ms", millis);
    out.println(root);
  }

  private static void counts(
      ObjectNode into, ToLongFunction<Outcome.Kind> byKind, Map<Outcome, Long> byOutcome) {
    for (Outcome.Kind kind : Outcome.Kind.values()) {
      into.put(Text.label(kind), byKind.applyAsLong(kind));
    }
    ObjectNode outcomes = into.putObject("outcomes");
    byOutcome.forEach((outcome, cells) -> outcomes.put(Text.label(outcome), cells));
  }

  private static void example(ObjectNode into, Report.Difference difference) {
    Device device = difference.device();
    into.put("outcome", Text.label(difference.outcome())).put("database", device.database());
    if (device.table() == null) {
      into.put("device", device.path());
    } else {
      ObjectNode tags = into.put("table", device.table()).putObject("tags");
      device.tags().forEach(tags::put);
    }
    into.put("time", difference.time()).put("column", difference.column());
    into.put("iotdb", difference.inIotdb()).put("kafka", difference.inKafka());
  }
}
