package io.iotdbwal.client.apply;

import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/** Random changes of both models, from so few names and times that they often meet. */
final class Samples {
  static final List<String> TAGS = List.of("line", "unit", "bay");

  private final Random random;

  Samples(Random random) {
    this.random = random;
  }

  Insert insert(String source) {
    String row =
        "'time':%d,'values':{'%s':%s,'c':%s}"
            .formatted(random.nextInt(4), any("a", "ab"), value(), value());
    if (random.nextBoolean()) {
      return Records.insert("'device':'" + path("a", "ab", "`a.b`", "`*`") + "'," + row, source);
    }
    StringJoiner tags = new StringJoiner(",");
    TAGS.forEach(tag -> tags.add("'" + tag + "':" + any("null", "''", "'null'")));
    return Records.insert(
        "'table':'%s','tags':{%s},'attributes':{%s},%s"
            .formatted(any("t", "u"), tags, any("", "'m':null", "'m':'x'", "'m':'y'"), row),
        source);
  }

  Delete delete(String source) {
    String range = "'from':" + any("null", "1", "2") + ",'to':" + any("null", "2");
    if (random.nextBoolean()) {
      String devices = path("a", "ab", "`a.b`", "`*`", "*", "**", "a*", "*b");
      return Records.delete(
          "'delete':[{'paths':['%s.%s'],%s}]".formatted(devices, any("a", "a*", "*", "**"), range),
          source);
    }
    StringJoiner match = new StringJoiner(",");
    for (int i = random.nextInt(4); i > 0; i--) {
      int tag = random.nextInt(TAGS.size());
      match.add(
          "{'tag':%d,'name':%s,'is':%s}"
              .formatted(
                  tag + 1,
                  any("null", "'" + TAGS.get(tag) + "'"),
                  any("'null'", "'not_null'", "'equal','value':''", "'equal','value':'null'")));
    }
    return Records.delete(
        "'table':'%s','delete':[{'match':[%s],'last_tag':%s,'columns':%s,%s}]"
            .formatted(
                any("t", "u"),
                match,
                any("null", "null", "0", "2"),
                any("null", "['a']", "['ab','c']"),
                range),
        source);
  }

  private String value() {
    return random.nextInt(3) == 0 ? "null" : String.valueOf(random.nextInt(1000));
  }

  private String path(String... levels) {
    StringBuilder path = new StringBuilder("root");
    for (int i = random.nextInt(3); i >= 0; i--) {
      path.append('.').append(any(levels));
    }
    return path.toString();
  }

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
