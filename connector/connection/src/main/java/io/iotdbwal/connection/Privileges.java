package io.iotdbwal.connection;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Checks that a user may read everything. IoTDB leaves out the rest of an answer in silence. */
final class Privileges {
  private Privileges() {}

  static void check(String user, Session tree, Session table) {
    String list = "LIST PRIVILEGES OF USER ";
    String inTree = "`" + user.replace("`", "``") + "`";
    Set<String> held = new HashSet<>();
    // The columns are the role, the path or scope, and the privilege.
    Consumer<Row> note =
        row -> held.add(row.text("Privileges") + " ON " + row.text(row.names().get(1)));
    List<String> columns = tree.query(list + inTree, note);

    List<String> grants = new ArrayList<>();
    if (!held.containsAll(List.of("READ_DATA ON root.**", "READ_SCHEMA ON root.**"))) {
      grants.add("GRANT READ_DATA, READ_SCHEMA ON root.** TO USER " + inTree);
    }
    // The releases that have privileges in the table model list a scope in place of a path.
    if (columns.contains("Scope")) {
      table.query(list + Sql.identifier(user), note);
      if (!held.contains("SELECT ON *.*")) {
        grants.add("GRANT SELECT ON ANY TO USER " + Sql.identifier(user) + " in the table dialect");
      }
    }
    if (!grants.isEmpty()) {
      throw ConnectionException.refused(
          ConnectionException.Setting.USER,
          "The IoTDB user %s may not read everything, so data would seem to be missing"
              .formatted(user),
          "Run " + String.join(", and ", grants));
    }
  }
}
