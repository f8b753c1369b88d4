package io.iotdbwal.client.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The index finds what trying every deletion finds. */
class DeleteIndexTest {
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void findsExactlyTheDeletionsThatMatchInTheirOrder(long seed) {
    Samples samples = new Samples(new Random(seed));
    List<Deletion> deletions =
        Stream.generate(() -> samples.delete(Records.SOURCE).alternatives().get(0))
            .limit(400)
            .toList();
    DeleteIndex<Deletion> index = new DeleteIndex<>();
    deletions.forEach(deletion -> index.add(deletion, deletion));

    int found = 0;
    for (int i = 0; i < 300; i++) {
      Device device = samples.insert(Records.SOURCE).device(0);
      List<Deletion> expected =
          deletions.stream().filter(each -> each.matches(device, Samples.TAGS)).toList();

      assertThat(index.candidates(device, Samples.TAGS)).as("%s", device).isEqualTo(expected);
      found += expected.size();
    }
    assertThat(found).isBetween(1000, 30_000);
  }

  @Test
  void aTagThatNothingNamesIsAnError() {
    DeleteIndex<String> index = new DeleteIndex<>();
    index.add(Records.ofTable("'match':[{'tag':2,'is':'equal','value':'a'}]"), "second");

    assertThatThrownBy(() -> index.candidates(Records.tagged("line", "a"), List.of("line")))
        .isInstanceOf(UnknownTagException.class);
  }
}
