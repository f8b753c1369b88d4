package io.iotdbwal.change;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A condition on one tag, which IoTDB names by position.
 *
 * @param tag the position among the table's tag columns, from 1
 */
public record TagCondition(int tag, Test test, @Nullable String value) {
  /** What must hold of the tag's value. */
  public enum Test {
    EQUAL,
    NULL,
    NOT_NULL
  }

  /** The condition that a tag has this value, or is null. */
  public static TagCondition is(int tag, @Nullable String value) {
    return new TagCondition(tag, value == null ? Test.NULL : Test.EQUAL, value);
  }

  public boolean accepts(@Nullable String actual) {
    return test == Test.NOT_NULL ? actual != null : Objects.equals(value, actual);
  }
}
