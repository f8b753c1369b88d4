package io.iotdbwal.verify;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers values from 0, in the order in which they are first seen. */
final class Numbering<T> {
  private final Map<T, Integer> numbers = new HashMap<>();
  private final List<T> values = new ArrayList<>();

  int numberOf(T value) {
    Integer number = numbers.get(value);
    if (number == null) {
      number = values.size();
      numbers.put(value, number);
      values.add(value);
    }
    return number;
  }

  /** The first instance seen that is equal to a value. */
  T intern(T value) {
    return get(numberOf(value));
  }

  T get(int number) {
    return values.get(number);
  }
}
