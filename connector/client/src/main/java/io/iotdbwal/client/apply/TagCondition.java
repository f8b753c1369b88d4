package io.iotdbwal.client.apply;

import org.jspecify.annotations.Nullable;

/** A condition on one tag of a table's device. */
public final class TagCondition {
  /** What the tag must be. */
  public enum Is {
    EQUAL,
    NULL,
    NOT_NULL
  }

  private final int position;
  private final @Nullable String name;
  private final Is is;
  private final @Nullable String value;

  TagCondition(int position, @Nullable String name, Is is, @Nullable String value) {
    this.position = position;
    this.name = name;
    this.is = is;
    this.value = value;
  }

  /** The tag's position, from 1, among the tag columns as {@code DESCRIBE} lists them. */
  public int position() {
    return position;
  }

  /** The tag's name, or null if the record has none. See {@link Deletion#tagName}. */
  public @Nullable String name() {
    return name;
  }

  public Is is() {
    return is;
  }

  /** The value for {@link Is#EQUAL}, and otherwise null. */
  public @Nullable String value() {
    return value;
  }

  TagCondition named(String tagName) {
    return new TagCondition(position, tagName, is, value);
  }

  boolean accepts(@Nullable String tag) {
    return switch (is) {
      case EQUAL -> tag != null && tag.equals(value);
      case NULL -> tag == null;
      case NOT_NULL -> tag != null;
    };
  }

  @Override
  public String toString() {
    return (name == null ? "tag " + position : name)
        + " "
        + is
        + (value == null ? "" : " " + value);
  }
}
