package io.iotdbwal.connect.record;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link Published} and the task's rig have Connect validate every record of every test. */
class StructsTest {
  private static final Schema ROW =
      SchemaBuilder.struct()
          .field("device", Schema.STRING_SCHEMA)
          .field("note", Schema.OPTIONAL_STRING_SCHEMA)
          .field("time", Schema.INT64_SCHEMA)
          .build();

  @Test
  void findsTheValuesOnlyWhereTheyAre() {
    assertThat(Structs.findValues("values")).isNotNull();
    assertThat(Structs.findValues("renamed")).isNull();
    assertThat(Structs.findValues("schema")).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"values", "renamed"})
  void makesWhatPutMakesOnAnyWorker(String array) {
    Struct filled = new Struct(ROW);
    Structs.set(Structs.findValues(array), filled, ROW.field("time"), 5L);
    Structs.set(Structs.findValues(array), filled, ROW.field("note"), null);
    Structs.set(Structs.findValues(array), filled, ROW.field("device"), "d1");

    Struct put = new Struct(ROW).put("device", "d1").put("time", 5L);
    assertThat(filled).isEqualTo(put).hasSameHashCodeAs(put).hasToString(put.toString());
  }
}
