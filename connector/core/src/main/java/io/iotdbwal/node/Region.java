package io.iotdbwal.node;

import io.iotdbwal.io.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A data region, known by its WAL folder's name: {@code <database>-<regionId>}. */
public record Region(String folder, String database, int id) {
  private static final Pattern NAME = Pattern.compile("(.+)-(\\d{1,9})", Pattern.DOTALL);

  /** Null for a name of any other form. */
  public static @Nullable Region parse(String folder) {
    Matcher parts = NAME.matcher(folder);
    return parts.matches() && folder.indexOf('/') < 0
        ? new Region(folder, parts.group(1), Integer.parseInt(parts.group(2)))
        : null;
  }

  /** Whether its database has the table model, and not the tree model. */
  public boolean isTableModel() {
    return !database.startsWith("root.");
  }

  @Override
  public String toString() {
    return Text.quote(folder);
  }
}
