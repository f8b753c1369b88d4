package io.iotdbwal.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.verify.RowSorter.Entry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowSorterTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 1000, 1 << 20})
  void sortsStablyAndCanBeAddedToAfterAReading(int memoryBytes, @TempDir Path dir)
      throws IOException {
    Random random = new Random(memoryBytes);
    List<Entry> expected = new ArrayList<>();
    try (RowSorter sorter = new RowSorter(dir, memoryBytes)) {
      for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 1500; i++) {
          byte[] body = ByteBuffer.allocate(4 + random.nextInt(9)).putInt(expected.size()).array();
          long time = random.nextInt(-5, 5) * (Long.MAX_VALUE / 5);
          Entry entry = new Entry(random.nextInt(5), time, random.nextBoolean(), body);
          expected.add(entry);
          sorter.add(entry);
        }
        List<String> read = new ArrayList<>();
        RowSorter.Cursor cursor = sorter.read();
        for (Entry entry = cursor.next(); entry != null; entry = cursor.next()) {
          read.add(describe(entry));
        }

        assertThat(read)
            .isEqualTo(expected.stream().sorted().map(RowSorterTest::describe).toList());
      }
    }
    assertThat(dir).isEmptyDirectory();
  }

  private static String describe(Entry entry) {
    int number = ByteBuffer.wrap(entry.body()).getInt();
    return List.of(entry.device(), entry.time(), entry.logged(), number, entry.body().length)
        .toString();
  }
}
