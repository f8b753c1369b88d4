package io.iotdbwal.change;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathPatternTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          root.sg.d1.s1,       root.sg.d1,        s1
          root.sg.d1.s1,       root.sg.d10,
          root.sg.d1.s1,       root.sg,
          root.sg.d1.s1,       root.sg.d1.s1,
          root.sg.*.temp*,     root.sg.d1,        temp*
          root.sg.*.temp,      root.sg.a.b,
          root.sg.**,          root.sg,           *
          root.sg.**,          root.sg.a.b,       *
          root.sg.**,          root.sg2.a,
          root.sg.**.s1,       root.sg,
          root.sg.**.s1,       root.sg.a.b,       s1
          root.sg.**.**,       root.sg,
          root.sg.**.**,       root.sg.a,         *
          root.sg.*.s1,        root.sg.`a.b`,     s1
          root.sg.*.*.s1,      root.sg.`a.b`,
          root.sg.*.s1,        root.sg.`a``.b`,   s1
          root.`a``.b`.`c.d`,  root.`a``.b`,      `c.d`
          root.`**`.s1,        root.a,
          root.`a*`.s1,        root.`a-b`,
          root.`a*`.s1,        root.`a*`,         s1
          root,                root,
          """)
  void aPatternIsNarrowedToADevice(String pattern, String device, String measurements) {
    assertThat(PathPattern.of(pattern).measurementsOf(device)).isEqualTo(measurements);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          *,         `a.b`,     true
          **,        a,         true
          temp*,     temp,      true
          temp*,     temp_in,   true
          temp*,     tem,       false
          *in*,      `in.bar`,  true
          *1,        s12,       false
          Temp,      temp,      false
          `in.bar`,  `in-bar`,  false
          `a+b`,     `a+b`,     true
          `*`,       `a.b`,     false
          """)
  void aLevelHasNoSpecialCharacterButAStarOutsideBackquotes(
      String pattern, String name, boolean matches) {
    assertThat(PathPattern.matchesLevel(pattern, name)).isEqualTo(matches);
  }

  @Test
  void randomPatternsAgreeWithRegularExpressions() {
    Random random = new Random(1);
    int matched = 0;
    for (int i = 0; i < 50_000; i++) {
      String pattern = path(random, "a", "b", "*", "**", "**", "a*", "*b", "*a*b*");
      String device = path(random, "a", "b", "ab", "bab");
      String measurement = random.nextBoolean() ? "a" : "ab";
      String regex =
          Arrays.stream(pattern.split("\\.", -1))
              .map(level -> level.equals("**") ? "\\w+(\\.\\w+)*" : level.replace("*", "\\w*"))
              .collect(Collectors.joining("\\."));
      boolean expected = (device + "." + measurement).matches(regex);

      assertThat(PathPattern.of(pattern).matches(device, measurement))
          .as("%s on %s.%s", pattern, device, measurement)
          .isEqualTo(expected);
      matched += expected ? 1 : 0;
    }
    assertThat(matched).isGreaterThan(1000);
  }

  @Test
  @Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void manyWildcardsDoNotTakeExponentialTime() {
    PathPattern levels = PathPattern.of("root" + ".**.a".repeat(100) + ".b.s");

    assertThat(levels.matches("root" + ".a".repeat(1000), "s")).isFalse();
    assertThat(PathPattern.matchesLevel("*a".repeat(100) + "b", "a".repeat(1000))).isFalse();
  }

  private static String path(Random random, String... levels) {
    return random
        .ints(1 + random.nextInt(5), 0, levels.length)
        .mapToObj(i -> levels[i])
        .collect(Collectors.joining(".", "root.", ""));
  }
}
