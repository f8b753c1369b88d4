package io.iotdbwal.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a connector's settings from a properties file or from Connect's REST JSON. */
final class ConfigFile {
  /** What Connect's requests and responses hold beside the name and the settings. */
  private static final Set<String> ENVELOPE = Set.of("tasks", "type", "initial_state");

  private static final Pattern LIKE_JSON = Pattern.compile("[{\\[]|/[/*]");

  private final Path path;
  private final Map<String, String> settings = new LinkedHashMap<>();
  private boolean misreadByStandalone;

  private ConfigFile(Path path) {
    this.path = path;
  }

  /** The first character tells the syntax, since a pipe has no file extension. */
  static ConfigFile read(Path path) throws IOException {
    ConfigFile file = new ConfigFile(path);
    byte[] bytes = SettingsText.bytes(path);
    String text = SettingsText.decode(path, bytes);
    String stripped = SettingsText.strip(text);
    if (stripped.startsWith("```")) {
      throw file.invalid("it is wrapped in a Markdown code fence", "Remove the ``` lines");
    }
    if (LIKE_JSON.matcher(stripped).lookingAt()) {
      file.json(text);
    } else {
      file.properties(text);
      file.misreadByStandalone = !file.isSameForStandalone(bytes);
    }
    if (file.settings.isEmpty()) {
      throw file.invalid("it holds no settings", null);
    }
    return file;
  }

  Map<String, String> settings() {
    return settings;
  }

  /** Whether a standalone worker would find other settings in this file. */
  boolean misreadByStandalone() {
    return misreadByStandalone;
  }

  /** Loads the file as a standalone worker does, and compares. */
  private boolean isSameForStandalone(byte[] bytes) throws IOException {
    Properties workers = new Properties();
    try {
      workers.load(new ByteArrayInputStream(bytes));
    } catch (IllegalArgumentException e) {
      return false;
    }
    return settings.entrySet().stream()
        .allMatch(each -> each.getValue().equals(workers.getProperty(each.getKey(), "").trim()));
  }

  private void properties(String text) throws IOException {
    // Plain Properties would keep the last of two values without a word.
    Properties collector =
        new Properties() {
          @Override
          public synchronized Object put(Object key, Object value) {
            add(key.toString(), value.toString());
            return value;
          }
        };
    try {
      collector.load(new StringReader(text));
    } catch (IllegalArgumentException e) {
      throw invalid("it has a \\u that is no Unicode escape", "Write each backslash twice");
    }
  }

  private void json(String text) throws IOException {
    try (JsonParser parser = new JsonFactory().createParser(text)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw invalid("it must hold one connector, as a JSON object or as key=value lines", null);
      }
      object(parser, true);
      if (parser.nextToken() != null) {
        throw invalid("more follows the first JSON object", "A file holds one connector");
      }
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      String place =
          at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
      // Jackson's own text names its internal settings.
      String reason = e instanceof JsonEOFException ? ": it ends too early" : "";
      throw invalid(
          "it is not valid JSON" + place + reason,
          "JSON has no comments, and no comma after the last setting");
    }
  }

  private void object(JsonParser parser, boolean top) throws IOException {
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String key = parser.currentName();
      JsonToken value = parser.nextToken();
      if (top && key.equals("config") && value == JsonToken.START_OBJECT) {
        object(parser, false);
      } else if (top && ENVELOPE.contains(key)) {
        parser.skipChildren();
      } else if (value == JsonToken.START_ARRAY) {
        throw invalid(Text.quote(key) + " is an array", "Connect takes one comma-separated string");
      } else if (value == JsonToken.START_OBJECT) {
        throw invalid(
            Text.quote(key) + " is an object", "Settings are flat, at the top or under \"config\"");
      } else if (value != JsonToken.VALUE_NULL) {
        add(key, parser.getText());
      }
    }
  }

  private void add(String rawKey, String rawValue) {
    String key = SettingsText.strip(rawKey);
    String value = SettingsText.strip(rawValue);
    if (key.isEmpty() && value.isEmpty()) {
      return; // A line of no-break spaces, which Properties takes for a key.
    }
    String earlier = settings.put(key, value);
    if (earlier != null && !earlier.equals(value)) {
      // The values stay out of the message, since they may be passwords.
      throw invalid(Text.quote(key) + " is set twice, to different values", "Remove one");
    }
  }

  private SetupException invalid(String problem, @Nullable String remedy) {
    return new SetupException("Cannot use " + Text.quote(path) + ": " + problem, remedy, null);
  }
}
