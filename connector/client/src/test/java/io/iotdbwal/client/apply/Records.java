package io.iotdbwal.client.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;

/** Records written by hand, with {@code '} for {@code "}. The database is {@code db}. */
final class Records {
  static final String SOURCE = source("r1", 0);

  private Records() {}

  static String source(String region, long entry) {
    return "'source':{'cluster':'c','node':1,'region':'%s','epoch':0,'file':0,'entry':%d,'row':0}"
        .formatted(region, entry);
  }

  /** The source of a change of the region {@code r1}. A null term is written as such. */
  static String source(int node, Integer term, long entry) {
    return source("r1", entry).replace("'node':1", "'node':%d,'term':%d".formatted(node, term));
  }

  static Change parse(String json) {
    return new ChangeParser().parse(json.replace('\'', '"').getBytes(UTF_8));
  }

  static Insert insert(String fields) {
    return insert(fields, SOURCE);
  }

  static Insert insert(String fields, String source) {
    return (Insert) parse("{'op':'insert','database':'db'," + fields + "," + source + "}");
  }

  static Delete delete(String fields, String source) {
    return (Delete) parse("{'op':'delete','database':'db'," + fields + "," + source + "}");
  }

  static Deletion ofPath(String pattern) {
    return delete("'delete':[{'paths':['" + pattern + "']}]", SOURCE).alternatives().get(0);
  }

  /** An alternative of a delete from the table {@code t}. */
  static Deletion ofTable(String fields) {
    return delete("'table':'t','delete':[{" + fields + "}]", SOURCE).alternatives().get(0);
  }

  /** A device of the table {@code t}, from the name and the value of each tag. */
  static Device tagged(String... tags) {
    Map<String, String> named = new HashMap<>();
    for (int i = 0; i < tags.length; i += 2) {
      named.put(tags[i], tags[i + 1]);
    }
    return Device.ofTable("db", "t", named);
  }
}
