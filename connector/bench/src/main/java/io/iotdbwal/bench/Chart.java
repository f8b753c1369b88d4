package io.iotdbwal.bench;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A run's rates as an SVG bar chart, with a scale for each panel. */
final class Chart {
  private static final int WIDTH = 760;
  private static final int LEFT = 290;
  private static final int LONGEST = 370;
  private static final int LINE = 26;

  private Chart() {}

  /** One rate. {@code ours} tells the connector from a peer. */
  record Bar(String panel, String label, double value, boolean ours) {}

  static String svg(List<Bar> bars) {
    Map<String, List<Bar>> panels =
        bars.stream()
            .collect(Collectors.groupingBy(Bar::panel, LinkedHashMap::new, Collectors.toList()));
    StringBuilder body = new StringBuilder();
    int y = 0;
    for (Map.Entry<String, List<Bar>> panel : panels.entrySet()) {
      y += LINE + 6;
      body.append(text(16, y, "font-weight=\"bold\"", panel.getKey()));
      double most = panel.getValue().stream().mapToDouble(Bar::value).max().orElseThrow();
      for (Bar bar : panel.getValue()) {
        y += LINE;
        int length = (int) Math.round(LONGEST * bar.value() / most);
        String figure = String.format(Locale.ROOT, "%,d", Math.round(bar.value() / 1000) * 1000);
        body.append(text(LEFT - 10, y, "text-anchor=\"end\"", bar.label()))
            .append(
                "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"18\" fill=\"%s\"/>\n"
                    .formatted(LEFT, y - 14, length, bar.ours() ? "#1f6feb" : "#9aa4af"))
            .append(text(LEFT + length + 8, y, "fill=\"#444\"", figure));
      }
      y += 8;
    }
    return """
    <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" \
    font-size="13">
    <rect width="100%%" height="100%%" fill="white"/>
    %s</svg>
    """
        .formatted(WIDTH, y + 12, body);
  }

  private static String text(int x, int y, String style, String text) {
    return "<text x=\"%d\" y=\"%d\" %s>%s</text>\n".formatted(x, y, style, text);
  }
}
