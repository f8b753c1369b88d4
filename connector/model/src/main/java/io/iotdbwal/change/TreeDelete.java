package io.iotdbwal.change;

/** Deletes the points of the series that a path pattern matches. */
public record TreeDelete(String path, long from, long to) implements Delete {
  @Override
  public TreeDelete during(TimeRange range) {
    return new TreeDelete(path, range.from(), range.to());
  }
}
