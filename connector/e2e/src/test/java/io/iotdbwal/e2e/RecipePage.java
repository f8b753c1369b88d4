package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/** The fenced blocks of a page in {@code docs/recipes}, counted from 0 for each language. */
final class RecipePage {
  private final String name;
  private final String text;

  private RecipePage(String name, String text) {
    this.name = name;
    this.text = text;
  }

  /** Takes a file name, such as {@code flink.md}. */
  static RecipePage read(String name) {
    return ofManual("recipes/" + name);
  }

  /** Takes the path of any page within {@code docs}. */
  static RecipePage ofManual(String path) {
    return new RecipePage(path, SandboxFiles.read(Checkout.root().resolve("docs").resolve(path)));
  }

  /** The page with a test's own host, port or name in place of an example, which must occur. */
  RecipePage with(String example, String own) {
    assertThat(text).as(name).contains(example);
    return new RecipePage(name, text.replace(example, own));
  }

  List<String> blocks(String language) {
    return Pattern.compile("(?ms)^```" + Pattern.quote(language) + "\n(.*?)^```$")
        .matcher(text)
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  String sql(int index) {
    return block("sql", index);
  }

  /** A block as a map that the caller may change. */
  Map<String, String> properties(int index) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(block("properties", index)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, String> values = new HashMap<>();
    properties.forEach((key, value) -> values.put((String) key, (String) value));
    return values;
  }

  private String block(String language, int index) {
    List<String> blocks = blocks(language);
    assertThat(blocks).as("%s blocks of %s", language, name).hasSizeGreaterThan(index);
    return blocks.get(index);
  }
}
