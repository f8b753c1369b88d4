package io.iotdbwal.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Rows of text in aligned columns. */
final class Table {
  private final List<List<String>> rows = new ArrayList<>();
  private final Set<String> numbers;
  private final int[] widths;

  /** The columns named in {@code numbers} are aligned to the right. */
  Table(List<String> heads, Set<String> numbers) {
    this.numbers = numbers;
    widths = new int[heads.size()];
    add(heads.toArray());
  }

  void add(Object... cells) {
    List<String> row = new ArrayList<>();
    for (int i = 0; i < cells.length; i++) {
      row.add(cells[i].toString());
      widths[i] = Math.max(widths[i], row.get(i).length());
    }
    rows.add(row);
  }

  void print(PrintWriter out) {
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.size(); i++) {
        String padding = " ".repeat(widths[i] - row.get(i).length());
        boolean right = numbers.contains(rows.get(0).get(i));
        line.append(right ? padding + row.get(i) : row.get(i) + padding).append("  ");
      }
      out.println(line.toString().stripTrailing());
    }
  }
}
