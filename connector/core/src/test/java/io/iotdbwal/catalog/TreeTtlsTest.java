package io.iotdbwal.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TreeTtlsTest {
  private static final TreeTtls RULES =
      TreeTtls.of(
          List.of(
              new TreeTtl("root.**", 1L),
              new TreeTtl("root.a.**", 2L),
              new TreeTtl("root.a.b", 3L),
              new TreeTtl("root.a.b.c.**", 4L),
              new TreeTtl("root.a.kept.**", null),
              new TreeTtl("root.a.kept.short", 5L),
              new TreeTtl("root.a.`x.y`.**", 6L),
              new TreeTtl("root.a.`p.**`", 7L)));

  @ParameterizedTest
  @CsvSource({
    "root.z.d, 1",
    "root.a, 1",
    "root.ab.d, 1",
    "root.a.d, 2",
    "root.a.b, 3",
    "root.a.b.d, 2",
    "root.a.b.c, 2",
    "root.a.b.c.d.e, 4",
    "root.a.kept, 2",
    "root.a.kept.d,",
    "root.a.kept.short, 5",
    "root.a.`x.y`.d, 6",
    "root.a.`x.y`, 2",
    "root.a.`p.**`, 7",
    "root.a.`p.q`, 2"
  })
  void theClosestRuleWinsHoweverLongItIs(String device, Long millis) {
    assertThat(RULES.millisOf(device)).isEqualTo(millis);
  }

  @Test
  void withNoRuleNothingExpires() {
    assertThat(TreeTtls.of(List.of()).millisOf("root.a.d")).isNull();
  }
}
