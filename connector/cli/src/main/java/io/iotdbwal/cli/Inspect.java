package io.iotdbwal.cli;

import io.iotdbwal.format.Buffers;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.slot.SlotLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "inspect",
    description = {
      "Lists WAL files with their format, bounds, entries and state.",
      "It reads every entry, and writes nothing."
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {"0:the table was printed, whatever it shows", "2:bad use, or no WAL file"})
final class Inspect implements Callable<Integer> {
  private static final String NONE = "-";

  private final Terminal terminal;
  private final Buffers buffers = new Buffers();
  private final Table table =
      new Table(
          List.of("REGION", "FILE", "FORMAT", "BYTES", "INDEXES", "ENTRIES", "CHANGES", "STATE"),
          Set.of("BYTES", "ENTRIES", "CHANGES"));
  private long files;
  private long withProblem;

  @Parameters(
      paramLabel = "PATH",
      description = "A DataNode's folder, a wal folder, a region's folder, a slot, or one file.")
  private Path path = Path.of("");

  Inspect(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    Path real = path.toRealPath();
    if (Files.isDirectory(real)) {
      addFolders(WalFolder.under(real));
    } else {
      addOneFile(real);
    }
    if (files == 0 && withProblem == 0) {
      throw new SetupException(
          Text.quote(path) + " holds no WAL file",
          "Name a DataNode's folder, a wal folder, a region's folder, a slot, or one file");
    }
    table.print(terminal.text());
    terminal.text().printf("%nFiles: %s. With a problem: %s.%n", files, withProblem);
    return 0;
  }

  private void addFolders(List<WalFolder> folders) {
    try (ProgressLine progress =
        new ProgressLine(terminal.err(), Time.SYSTEM, terminal.errIsTty())) {
      for (WalFolder folder : folders) {
        try {
          addFolder(folder, progress);
        } catch (IOException e) {
          addRemark(folder, NONE, "unreadable: " + Failures.explain(e));
          withProblem++;
        }
      }
    }
  }

  private void addFolder(WalFolder folder, ProgressLine progress) throws IOException {
    List<String> listed = Disk.LOCAL.list(folder.path());
    Set<String> present = Set.copyOf(listed);
    NavigableMap<Long, WalFileName> names = WalFolder.byVersion(listed);
    if (names.isEmpty()) {
      addRemark(folder, NONE, "no files");
    }
    for (WalFileName name : names.values()) {
      progress.update(() -> files + " files read");
      long absent = Objects.requireNonNullElse(names.lowerKey(name.version()), name.version()) + 1;
      if (absent < name.version()) {
        long last = name.version() - 1;
        addRemark(
            folder,
            NONE,
            absent == last
                ? "absent: version " + last
                : "absent: versions " + absent + " to " + last);
      }
      if (present.contains(name.toString())) {
        addFile(folder, name.toString(), names);
      } else {
        addEvicted(folder, name, names);
      }
    }
  }

  private void addOneFile(Path file) throws IOException {
    String name = file.getFileName().toString();
    if (name.endsWith(".checkpoint") || !Files.isRegularFile(file)) {
      throw new SetupException(
          Text.quote(path) + " is not a WAL file, which is named like _0-0-1.wal");
    }
    Path folder = Objects.requireNonNull(file.getParent());
    addFile(WalFolder.of(folder), name, WalFolder.byVersion(Disk.LOCAL.list(folder)));
  }

  private void addFile(WalFolder folder, String file, NavigableMap<Long, WalFileName> names) {
    WalFileName name = WalFileName.parse(file);
    boolean newest =
        name == null || (folder.hasLiveFile() && names.higherKey(name.version()) == null);
    FileReport report =
        FileReport.of(folder.path().resolve(file), folder.database(), newest, buffers);
    boolean read = report.state().wasRead();
    table.add(
        folder.cell(),
        WalFolder.cell(file),
        report.format() == 0 ? NONE : "V" + report.format(),
        report.bytes(),
        name == null ? NONE : bounds(name, names),
        read ? report.entries() : NONE,
        read ? report.changes() : NONE,
        report.describe());
    files++;
    withProblem += report.state().isSound() ? 0 : 1;
  }

  private void addEvicted(WalFolder folder, WalFileName name, NavigableMap<Long, WalFileName> names)
      throws IOException {
    Path note = folder.path().resolve(name + SlotLayout.NOTE_SUFFIX);
    Object entries = Objects.requireNonNullElse(SlotLayout.evictedEntries(Disk.LOCAL, note), NONE);
    String state = "evicted: the slot was at its limit";
    table.add(folder.cell(), name, NONE, NONE, bounds(name, names), entries, NONE, state);
    files++;
  }

  private void addRemark(WalFolder folder, String file, String state) {
    table.add(folder.cell(), file, NONE, NONE, NONE, NONE, NONE, state);
  }

  /** The file's search indexes. Only the name of the very next version gives the upper bound. */
  private static String bounds(WalFileName name, Map<Long, WalFileName> names) {
    WalFileName next = names.get(name.version() + 1);
    return "(" + name.startIndex() + "," + (next == null ? "?" : next.startIndex()) + "]";
  }
}
