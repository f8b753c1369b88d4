package io.iotdbwal.client.apply;

import java.util.List;

/** A delete gives a tag by its position alone, and the given tag order has no such position. */
public final class UnknownTagException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  UnknownTagException(String database, String table, int position, List<String> tagOrder) {
    super(
        "A delete from %s.%s needs the name of tag %d, but the known tags are %s. Give the table's tags as DESCRIBE lists them"
            .formatted(database, table, position, tagOrder));
  }
}
