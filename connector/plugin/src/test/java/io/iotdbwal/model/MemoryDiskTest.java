package io.iotdbwal.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.testing.ManualTime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryDiskTest {
  @Test
  void randomCallsGetTheAnswersOfTheRealDisk(@TempDir Path root) throws IOException {
    Disk memory = new MemoryDisk(new ManualTime(), true);
    memory.createFolders(root);

    assertThat(answers(memory, root))
        .contains("NoSuchFileException", "FileAlreadyExistsException", "DirectoryNotEmptyException")
        .containsExactlyElementsOf(answers(Disk.LOCAL, root));
  }

  private static List<Object> answers(Disk disk, Path root) {
    Random random = new Random(1);
    List<Object> answers = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      try {
        answers.add(call(disk, random, file(root, random), file(root, random)));
      } catch (IOException e) {
        answers.add(e.getClass().getSimpleName());
      }
    }
    return answers;
  }

  private static Path file(Path root, Random random) {
    return root.resolve("folder" + random.nextInt(2)).resolve("file" + random.nextInt(2));
  }

  private static Object call(Disk disk, Random random, Path file, Path other) throws IOException {
    switch (random.nextInt(10)) {
      case 0 -> disk.createFolders(file.getParent());
      case 1 -> disk.create(file, new byte[] {(byte) random.nextInt(), 2, 3});
      case 2 -> disk.link(file, other);
      case 3 -> disk.rename(file, other);
      case 4 -> disk.delete(file);
      case 5 -> disk.delete(file.getParent());
      case 6 -> {
        return disk.list(file.getParent()).stream().sorted().toList();
      }
      case 7 -> {
        return Arrays.toString(disk.readAll(file));
      }
      case 8 -> {
        return readAfterDeleting(disk, file, random.nextInt(4));
      }
      default -> {
        FileStamp one = disk.stat(file);
        FileStamp two = disk.stat(other);
        return one == null || two == null ? "absent" : one.identity().equals(two.identity());
      }
    }
    return "done";
  }

  private static String readAfterDeleting(Disk disk, Path file, int position) throws IOException {
    try (OpenFile open = disk.open(file)) {
      disk.delete(file);
      byte[] into = new byte[3];
      return open.read(position, into, 1, 2) + " of " + open.size() + Arrays.toString(into);
    }
  }
}
