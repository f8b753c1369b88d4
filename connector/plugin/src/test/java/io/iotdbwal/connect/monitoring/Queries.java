package io.iotdbwal.connect.monitoring;

import io.prometheus.jmx.shaded.org.yaml.snakeyaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The PromQL queries of a rules file or a dashboard. */
final class Queries {
  private static final Pattern NO_METRIC =
      Pattern.compile("\"[^\"]*\"|\\[[^]]*]|\\b(by|on|without|ignoring) *\\([^)]*\\)");
  private static final Pattern SELECTOR =
      Pattern.compile("(?<![\\w:])([A-Za-z_][\\w:]*+)(?! *\\()(?:\\{([^}]*)})?");
  private static final Pattern LABEL = Pattern.compile("\\w+");
  private static final Pattern VARIABLE = Pattern.compile("label_values\\((.*), (\\w+)\\)");
  private static final Set<String> KEYWORDS = Set.of("and", "or", "unless", "bool", "offset");

  /** A metric, and the labels that a query filters it by. */
  record Selector(String metric, Set<String> labels) {}

  private final List<String> queries = new ArrayList<>();
  private final Set<String> recorded = new TreeSet<>();

  /** Reads YAML, of which JSON is a subset. */
  Queries(Path file) throws IOException {
    collect(new Yaml().load(Files.readString(file)));
  }

  /** Every selector, but for those of series that the file itself records. */
  List<Selector> selectors() {
    List<Selector> selectors = new ArrayList<>();
    for (String query : queries) {
      Matcher selector = SELECTOR.matcher(NO_METRIC.matcher(query).replaceAll(" "));
      while (selector.find()) {
        String metric = selector.group(1);
        if (!KEYWORDS.contains(metric) && !recorded.contains(metric)) {
          Set<String> labels = new TreeSet<>();
          if (selector.group(2) != null) {
            LABEL.matcher(selector.group(2)).results().forEach(label -> labels.add(label.group()));
          }
          selectors.add(new Selector(metric, labels));
        }
      }
    }
    return selectors;
  }

  private void collect(Object node) {
    if (node instanceof List<?> list) {
      list.forEach(this::collect);
    } else if (node instanceof Map<?, ?> map) {
      if (map.get("expr") instanceof String query) {
        queries.add(query);
      }
      if (map.get("record") instanceof String name) {
        recorded.add(name);
      }
      if (map.get("query") instanceof String query) {
        Matcher variable = VARIABLE.matcher(query);
        if (variable.matches()) {
          queries.add(variable.group(1));
        }
      }
      map.values().forEach(this::collect);
    }
  }
}
