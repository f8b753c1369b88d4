package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.connect.config.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.ConfigKey;
import org.junit.jupiter.api.Test;

/** Generates {@code docs/configuration.md}, and holds the committed page to it. */
class ConfigurationPageTest {
  private static final String REGENERATE =
      "mvn -Dquick -pl connector/cli -am test -Dtest=ConfigurationPageTest"
          + " -Dsurefire.failIfNoSpecifiedTests=false -Dregenerate";

  private static final String HEAD =
      """
      <!-- Generated from Keys.java. To regenerate: %s -->
      # Configuration

      The connector's class is `%s`. Start from `config/connector.json`,
      and check your copy with [`doctor`](commands.md#doctor): Connect ignores a misspelt key.
      Values from a fixed list may be in any letter case.

      Of Connect's own keys, three matter here. Offsets and the [slot](slot.md) belong to the `name`.
      `tasks.max` tasks share the node's regions. `errors.tolerance=all` is refused, because Connect
      then drops records silently.
      """;

  @Test
  void thePageIsCurrent() throws IOException {
    Path page = Path.of(System.getProperty("iotdbwal.root"), "docs/configuration.md");
    if (Boolean.getBoolean("regenerate")) {
      Files.writeString(page, generate());
    }
    assertThat(Files.readString(page))
        .as("docs/configuration.md is stale. Run: %s", REGENERATE)
        .isEqualTo(generate());
  }

  private static String generate() {
    ConfigDef definition = Keys.definition();
    StringBuilder page = new StringBuilder(HEAD.formatted(REGENERATE, Settings.CONNECTOR));
    for (String group : definition.groups()) {
      page.append("\n## ").append(group).append("\n\n");
      page.append("| Key | Default | Values | Meaning |\n|---|---|---|---|\n");
      for (ConfigKey key : definition.configKeys().values()) {
        if (group.equals(key.group)) {
          page.append(
              "| `%s` | %s | %s | %s |\n"
                  .formatted(
                      key.name, fallback(key), values(key), key.documentation.replace("|", "\\|")));
        }
      }
    }
    return page.toString();
  }

  private static String fallback(ConfigKey key) {
    if (!key.hasDefault()) {
      return "required";
    }
    String text =
        key.defaultValue instanceof List<?> items
            ? String.join(",", items.stream().map(Object::toString).toList())
            : key.defaultValue == null ? "" : key.defaultValue.toString();
    return text.isEmpty() ? "" : "`" + text + "`";
  }

  private static String values(ConfigKey key) {
    return key.validator == null
        ? key.type.name().toLowerCase(Locale.ROOT)
        : key.validator
            .toString()
            .replaceFirst("^\\[(\\d+),\\.\\.\\.]$", "$1 or more")
            .replaceFirst("^\\[(\\d+),\\.\\.\\.,(\\d+)]$", "$1 to $2");
  }
}
