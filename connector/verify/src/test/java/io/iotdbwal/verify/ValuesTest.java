package io.iotdbwal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.time.LocalDate;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ValuesTest {
  private static final byte[] NOT_UTF_8 = {0x41, (byte) 0xc3};

  /** What SELECT gives, what a record has, and whether they are the same. */
  static Stream<Arguments> pairs() {
    return Stream.of(
        arguments(1, 1L, true),
        arguments(Long.MAX_VALUE, Long.MAX_VALUE - 1, false),
        arguments(true, "true", false),
        arguments(0.1f, 0.1, true),
        arguments(0.1f, Math.nextUp(0.1f), false),
        arguments(7.038531e-26f, 7.038531e-26, true),
        arguments(1.5, Math.nextUp(1.5), false),
        arguments(500_000_000.0, 500_000_015.0, false),
        arguments(100_000.0, 100_000.003, false),
        arguments(0.0, -0.0, false),
        arguments(0.0, 1e-300, false),
        arguments(Double.POSITIVE_INFINITY, 1e300, false),
        arguments(Double.NaN, "NaN", true),
        arguments(Float.NEGATIVE_INFINITY, "-Infinity", true),
        arguments(Float.NEGATIVE_INFINITY, "Infinity", false),
        arguments(bytes("a"), "a", true),
        arguments(bytes("a"), "b", false),
        arguments(NOT_UTF_8, "A\uFFFD", true),
        arguments(NOT_UTF_8, "QcM=", true),
        arguments(NOT_UTF_8, NOT_UTF_8, true),
        // The column's type was altered after the write.
        arguments((double) 0.1f, 0.1, true),
        arguments((double) 0.1f, 0.1f, true),
        arguments(3.0, 3, true),
        arguments(3f, 4L, false),
        arguments(bytes("12"), 12, true),
        arguments(bytes("true"), true, true),
        arguments(bytes("0.1"), 0.1f, true),
        arguments(bytes("1970-01-03"), LocalDate.ofEpochDay(2), true),
        arguments(bytes("13"), 12, false));
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void comparesAsIotdbsValueDemands(Object selected, Object logged, boolean same) {
    assertThat(Values.same(Values.ofAnswer(selected, false), Values.ofRecord(logged)))
        .isEqualTo(same);
  }

  @Test
  void aDateIsComparedInDays() {
    assertThat(Values.same(Values.ofAnswer(19_700_103, true), 2L)).isTrue();
    assertThat(Values.same(Values.ofAnswer(19_700_103, true), 19_700_103L)).isFalse();
    assertThat(Values.ofAnswer(20_240_230, true)).isEqualTo(20_240_230L);
  }

  @Test
  void aFlippedBitOfADoubleIsAlwaysNoticed() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      double value = i % 2 == 0 ? random.nextInt(10_000) / 4.0 : random.nextDouble();
      for (int bit = 0; bit < Long.SIZE; bit++) {
        double other = Double.longBitsToDouble(Double.doubleToLongBits(value) ^ (1L << bit));
        assertThat(Values.same(value, other)).isFalse();
      }
    }
  }

  @Test
  void aFloatThatBecameADoubleIsTheSame() {
    Random random = new Random(2);
    for (int i = 0; i < 20_000; i++) {
      float value = (float) (random.nextGaussian() * Math.pow(10, random.nextInt(-12, 13)));
      assertThat(Values.same((double) value, Double.valueOf(Float.toString(value))))
          .as("%s", value)
          .isTrue();
    }
  }

  @Test
  void showsBytesAsHexAndCutsLongTextBetweenCharacters() {
    assertThat(Values.show(NOT_UTF_8)).isEqualTo("0x41c3");
    assertThat(Values.show(bytes("😀".repeat(61)))).isEqualTo("😀".repeat(60) + "...");
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
