package io.iotdbwal.connect.record;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;

/** Computes a value once for each key, and starts empty again when its entries weigh too much. */
final class BoundedCache<K, V> {
  private final Map<K, V> values = new HashMap<>();
  private final int maxWeight;
  private final ToIntBiFunction<K, V> weigher;
  private final Function<K, V> loader;
  private int weight;

  BoundedCache(int maxKeys, Function<K, V> loader) {
    this(maxKeys, (key, value) -> 1, loader);
  }

  BoundedCache(int maxWeight, ToIntBiFunction<K, V> weigher, Function<K, V> loader) {
    this.maxWeight = maxWeight;
    this.weigher = weigher;
    this.loader = loader;
  }

  V get(K key) {
    V value = values.get(key);
    if (value == null) {
      if (weight > maxWeight) {
        values.clear();
        weight = 0;
      }
      value = loader.apply(key);
      values.put(key, value);
      weight += weigher.applyAsInt(key, value);
    }
    return value;
  }
}
