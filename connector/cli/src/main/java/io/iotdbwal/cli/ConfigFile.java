package io.iotdbwal.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.iotdbwal.io.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads a connector's settings from a properties file or from Connect's REST JSON. */
final class ConfigFile {
  /** What Connect's requests and answers hold beside the name and the settings. */
  private static final Set<String> ENVELOPE = Set.of("tasks", "type", "initial_state");

  private static final Pattern LIKE_JSON = Pattern.compile("[{\\[]|/[/*]");

  private final Path path;
  private final Map<String, String> settings = new LinkedHashMap<>();

  private ConfigFile(Path path) {
    this.path = path;
  }

  /** The content tells the syntax, since a pipe has no name to go by. */
  static Map<String, String> parse(Path path, String text) throws IOException {
    ConfigFile file = new ConfigFile(path);
    if (SavedText.strip(text).startsWith("```")) {
      throw file.refusal("it is wrapped in a Markdown code fence. Remove the ``` lines");
    }
    if (isJson(text)) {
      file.json(text);
    } else {
      file.properties(text);
    }
    if (file.settings.isEmpty()) {
      throw file.refusal("it holds no settings");
    }
    return file.settings;
  }

  static boolean isJson(String text) {
    return LIKE_JSON.matcher(SavedText.strip(text)).lookingAt();
  }

  /** Whether Java's own reading of a properties file, which Connect uses, gives these settings. */
  static boolean sameInLatin1(byte[] bytes, Map<String, String> settings) throws IOException {
    Properties plain = new Properties();
    try {
      plain.load(new ByteArrayInputStream(bytes));
    } catch (IllegalArgumentException e) {
      return false;
    }
    return settings.entrySet().stream()
        .allMatch(each -> each.getValue().equals(plain.getProperty(each.getKey(), "").trim()));
  }

  private void properties(String text) throws IOException {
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
      throw refusal("it has a \\u that is no Unicode escape. Write each backslash twice");
    }
  }

  private void json(String text) throws IOException {
    try (JsonParser parser = new JsonFactory().createParser(text)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw refusal("it must hold one connector, as a JSON object or as key=value lines");
      }
      object(parser, true);
      if (parser.nextToken() != null) {
        throw refusal("more follows the first JSON object. A file holds one connector");
      }
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      // Jackson goes on with advice for programmers.
      String reason = e.getOriginalMessage().split("(?i): maybe a| \\((for \\w+ )?start|\n", 2)[0];
      throw refusal(
          "it is not valid JSON%s: %s. JSON has no comments, and no comma after the last setting"
              .formatted(
                  at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr(),
                  reason));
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
        throw refusal(Text.quote(key) + " is an array. Connect takes one comma-separated string");
      } else if (value == JsonToken.START_OBJECT) {
        throw refusal(
            Text.quote(key) + " is an object. Settings are flat, at the top or under \"config\"");
      } else if (value != JsonToken.VALUE_NULL) {
        add(key, parser.getText());
      }
    }
  }

  private void add(String rawKey, String rawValue) {
    String key = SavedText.strip(rawKey);
    String value = SavedText.strip(rawValue);
    if (key.isEmpty() && value.isEmpty()) {
      return; // A line of blanks that Properties does not know as such.
    }
    String earlier = settings.put(key, value);
    if (earlier != null && !earlier.equals(value)) {
      // The values stay out of the message, since they may be passwords.
      throw refusal(Text.quote(key) + " is set twice, to different values. Remove one");
    }
  }

  private Refusal refusal(String reason) {
    return new Refusal("Cannot use " + Text.quote(path) + ": " + reason);
  }
}
