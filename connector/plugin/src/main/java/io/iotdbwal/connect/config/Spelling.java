package io.iotdbwal.connect.config;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds the word that a user probably meant. */
public final class Spelling {
  private Spelling() {}

  /** The nearest of some words, of which there must be one. Letter case does not count. */
  public static String nearest(String typed, Collection<String> words) {
    return Collections.min(
        words,
        Comparator.<String>comparingInt(word -> distance(typed, word))
            .thenComparing(Comparator.naturalOrder()));
  }

  /** The number of letters to add, drop or change to get from one word to the other. */
  public static int distance(String one, String other) {
    String from = one.toLowerCase(Locale.ROOT);
    String to = other.toLowerCase(Locale.ROOT);
    int[] costs = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = costs[0];
      costs[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int change = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = costs[j];
        costs[j] = Math.min(change, 1 + Math.min(costs[j], costs[j - 1]));
      }
    }
    return costs[to.length()];
  }
}
