package io.iotdbwal.connect.record;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.avro.NameValidator;
import org.apache.kafka.common.internals.Topic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Topics and adjusted fields are legal, stable and distinct. */
class NamesTest {
  private static final String LONG = "n".repeat(300);

  /** Pieces of names and of their escapes, from which collisions would be made. */
  private static final List<String> PIECES =
      List.of(
          "a", "1", ".", "_", "-", "--", " ", "2E", "2D", "_u", "002E", "005F", "温", "😀", "root",
          LONG);

  @ParameterizedTest
  @CsvSource({
    "temp, iotdb.root.temp, iotdb.temp.temp, temp",
    "a.b, iotdb.root.a.b, iotdb.a--2Eb.a--2Eb, a_u002Eb",
    "a_b, iotdb.root.a-_b, iotdb.a-_b.a_b, a_b",
    "a-b, iotdb.root.a-b, iotdb.a-b.a-b, a_u002Db",
    "a b, iotdb.root.a--20b, iotdb.a--20b.a--20b, a_u0020b",
    "1x, iotdb.root.1x, iotdb.1x.1x, _u0031x",
    "温, iotdb.root.--E6--B8--A9, iotdb.--E6--B8--A9.--E6--B8--A9, _u6E29",
    "root, iotdb.root.root, iotdb.--72oot.root, root"
  })
  void namesAreStable(String name, String tree, String table, String field) {
    assertThat(TopicNames.ofTree("iotdb", "root." + name)).isEqualTo(tree);
    assertThat(TopicNames.ofTable("iotdb", name, name)).isEqualTo(table);
    assertThat(AvroNames.escape(name)).isEqualTo(field);
  }

  @Test
  void aLongTopicEndsInAStableHash() {
    assertThat(TopicNames.ofTree("iotdb", "root." + LONG))
        .hasSize(249)
        .endsWith("nnn---1825E006CFC7FF416301E69EDDD259AF");
  }

  @Test
  void topicsAreLegalAndNeverCollideInKafka() {
    Random random = new Random(1);
    Map<String, List<String>> owners = new HashMap<>();
    for (int i = 0; i < 20_000; i++) {
      List<String> owner =
          i % 2 == 0 ? List.of("root." + name(random)) : List.of(name(random), name(random));
      String topic =
          owner.size() == 1
              ? TopicNames.ofTree("iotdb", owner.get(0))
              : TopicNames.ofTable("iotdb", owner.get(0), owner.get(1));
      Topic.validate(topic);
      assertThat(owners.computeIfAbsent(Topic.unifyCollisionChars(topic), same -> owner))
          .isEqualTo(owner);
    }
  }

  @Test
  void fieldsAreLegalAvroAndNeverCollide() {
    Random random = new Random(2);
    Map<String, String> owners = new HashMap<>();
    for (int i = 0; i < 20_000; i++) {
      String name = i == 0 ? "" : name(random);
      String field = AvroNames.escape(name);
      assertThat(NameValidator.STRICT_VALIDATOR.validate(field).isOK()).as(field).isTrue();
      assertThat(owners.computeIfAbsent(field, same -> name)).isEqualTo(name);
    }
  }

  private static String name(Random random) {
    return random
        .ints(1 + random.nextInt(3), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }
}
