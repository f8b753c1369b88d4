package io.iotdbwal.sink;

import io.iotdbwal.client.apply.Change;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Warns if the sink seems not to read the gap topic, since an empty table of gaps then misleads.
 */
final class GapTopicCheck {
  private static final Logger LOG = LoggerFactory.getLogger(GapTopicCheck.class);

  private final SinkConfig config;
  private boolean done;

  GapTopicCheck(SinkConfig config) {
    this.config = config;
  }

  void check(String dataTopic, Change change) {
    if (done) {
      return;
    }
    done = true;
    // After the prefix come a tree database with its own dots, or a database and a table.
    int levels = change.table() == null ? change.database().split("\\.", -1).length : 2;
    String prefix = dataTopic.replaceFirst("(\\.[^.]*){" + levels + "}$", "");
    if (!config.subscribesTo(prefix + "-gaps")) {
      LOG.warn(
          "The sink does not read {}-gaps. Unless the source's gap topic has another name,"
              + " iotdb_gaps will not show its gaps. Add it and {}-notifications to topics.regex",
          prefix,
          prefix);
    }
  }
}
