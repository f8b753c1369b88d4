package io.iotdbwal.replay;

import static io.iotdbwal.replay.Finding.Custody.ABANDONED;
import static io.iotdbwal.replay.Finding.Custody.SET_ASIDE;
import static io.iotdbwal.replay.Finding.Ending.DAMAGED_FOOTER;
import static io.iotdbwal.replay.Finding.Ending.EMPTY;
import static io.iotdbwal.replay.Finding.Ending.FOOTER;
import static io.iotdbwal.replay.Finding.Ending.NOTHING;
import static io.iotdbwal.replay.Finding.Ending.TORN;
import static io.iotdbwal.replay.Listing.RemovalEvidence.NONE;
import static io.iotdbwal.replay.Listing.RemovalEvidence.RECENT;
import static io.iotdbwal.replay.Listing.RemovalEvidence.WATCHED;
import static io.iotdbwal.replay.Scene.files;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.format.Buffers;
import io.iotdbwal.format.Entry;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Finding.Tail;
import io.iotdbwal.replay.Listing.Unnoticed;
import io.iotdbwal.source.Contents;
import io.iotdbwal.source.Written;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The table of docs/gaps.md, with the cases of each row. {@link Scene} gives the defaults, and a
 * position reads epoch/file/entry.
 */
class GapRulesTest {
  @TempDir static Path dir;

  record Case(String row, String when, Verdict verdict, String expected) {
    @Override
    public String toString() {
      return row + ": " + when;
    }
  }

  private static final class Table {
    final List<Case> cases = new ArrayList<>();
    private String row;

    void row(String firstColumn) {
      row = firstColumn;
    }

    void when(String when, Verdict verdict, String expected) {
      cases.add(new Case(row, when, verdict, expected));
    }
  }

  @ParameterizedTest
  @MethodSource("table")
  void givesTheVerdictOfTheTable(Case each) {
    assertThat(describe(each.verdict())).isEqualTo(each.expected());
  }

  @Test
  void hasTheRowsOfTheManual() throws IOException {
    List<String> manual =
        Files.readAllLines(Path.of(System.getProperty("iotdbwal.root"), "docs/gaps.md")).stream()
            .dropWhile(line -> !line.startsWith("| The reader meets"))
            .takeWhile(line -> line.startsWith("|"))
            .skip(2)
            .map(line -> line.split("\\|")[1].strip())
            .toList();

    assertThat(table().stream().map(Case::row).distinct()).containsExactlyElementsOf(manual);
  }

  static List<Case> table() throws IOException {
    Table table = new Table();
    entries(table);
    ends(table);
    damage(table);
    absentFiles(table);
    removals(table);
    return table.cases;
  }

  private static void entries(Table t) throws IOException {
    Entry row = entry(Entries.row(53, 1));
    Entry large = entry(Entries.tablet(53, 1, 100));
    t.row("An I/O error");
    t.when("at first", files(5, 6, 7).finds(ioError()), "retry");
    t.when("after damage", files(5, 6, 7).repeated().finds(ioError()), "retry");
    t.row("A V1 file or an unknown `V<n>-WAL` magic");
    t.when(
        "in any file",
        files(5, 6, 7).finds(new Finding.UnsupportedFormat(new UnsupportedWalException("V9"))),
        "fail");
    t.row("A whole entry");
    t.when("at the cursor", files(5).entry(row, 4, false), "read");
    t.when(
        "after a hole in the indexes", files(5).entry(entry(Entries.row(59, 1)), 4, false), "read");
    t.when("with a repeated index", files(5).entry(entry(Entries.row(52, 1)), 4, false), "read");
    t.when("a large snapshot", files(5).entry(entry(Entries.snapshot(100)), 4, false), "read");
    t.when(
        "before the cursor",
        files(5).fingerprint(row.fingerprint()).entry(row, 0, true),
        "learn at 0/5/4");
    t.when("in the expected file", files(5).finds(opened(50)), "learn at 0/5/4");
    t.when("with no generation yet", files(5).generation(-1).finds(opened(50)), "adopt 0");
    t.row("A change above `wal.entry.max.bytes`");
    t.when(
        "of the held request",
        files(5).holding(53).entry(large, 4, false),
        "gap [oversized_entry 5:4..4] to 0/5/5");
    t.when(
        "of another request",
        files(5).holding(52).entry(large, 4, false),
        "publish held, gap [oversized_entry 5:4..4] to 0/5/5");
  }

  private static void ends(Table t) throws IOException {
    t.row("The end of the live file");
    t.when("after a whole entry", files(5).tail(Tail.UNSEALED).eof(), "caught up");
    t.when("sealed", files(5).tail(Tail.SEALED).end(FOOTER, 4), "caught up");
    t.when("inside an entry", files(5).holding(52).repeated().quietFor(5000), "stall");
    t.when(
        "with fragments held",
        files(5).tail(Tail.UNSEALED).holding(52).quietFor(999),
        "caught up for 1 ms");
    t.when(
        "quiet for long", files(5).tail(Tail.UNSEALED).holding(52).quietFor(1000), "publish held");
    t.when(
        "never quiet",
        files(5).tail(Tail.UNSEALED).holding(52).waited(4990).quietFor(0),
        "caught up for 10 ms");
    t.when(
        "held for long",
        files(5).tail(Tail.UNSEALED).holding(52).waited(5000).quietFor(0),
        "publish held");
    t.when("in a dump", files(5).dump().holding(52).eof(), "publish held");
    t.row("The end of a sealed file");
    t.when("with a footer", files(5, 6).footer(4).end(FOOTER, 4), "finish to 0/6/0");
    t.when("with a damaged footer", files(5, 6).end(DAMAGED_FOOTER, 4), "finish and warn to 0/6/0");
    t.row("A file cut back to before what was published");
    t.when("and sealed", files(5, 6).footer(3).end(FOOTER, 3), "gap [rewound 5:3..] to 1/6/0");
    t.when(
        "and torn",
        files(5, 7).file(6, 51).salvaged().end(TORN, 3),
        "gap [rewound 5:3..] to 1/6/0");
    t.when(
        "and sent under a stale offset",
        files(5, 6).sent(7).footer(5).end(FOOTER, 5),
        "gap [rewound 5:5..] to 1/6/0");
    t.when(
        "by a copy that the slot lacks",
        files(5).file(6, 52).sent(6).custody(ABANDONED).entry(entry(Entries.row(53, 1)), 4, false),
        "gap [rewound 5:4..] to 1/6/0");
    t.when(
        "and set aside",
        files(5).file(6, 50).custody(SET_ASIDE).entry(entry(Entries.row(-1, 1)), 0, true),
        "gap [rewound 5:0..] to 1/6/0");
    t.when(
        "to nothing, near-live",
        files(5, 6).salvaged().end(EMPTY, 0),
        "gap [rewound 5:0..] to 1/6/0");
    t.when("and evicted", files(6).evicted(3L).noFile(), "gap [rewound 5:3..] to 1/6/0");
    t.when("and deleted", files().file(6, 51).noFile(), "gap [rewound 5:4..] to 1/6/0");
    t.row("A file with no footer, whose successor starts at its last search index");
    t.when(
        "replaced by a copy", crashed().custody(ABANDONED).end(NOTHING, 4), "FILE_READ to 0/6/0");
    t.when(
        "replaced, after unindexed changes",
        crashed().custody(ABANDONED).unindexed().end(NOTHING, 4),
        "doubt 1 to 0/6/0");
    t.when("replaced and torn", crashed().custody(ABANDONED).salvaged().eof(), "doubt 1 to 0/6/0");
    t.when("that IoTDB still has", crashed().end(NOTHING, 4), "stall for 30000 ms");
    t.when(
        "set aside",
        files(5).file(6, 50).atFileStart().custody(SET_ASIDE).salvaged().eof(),
        "finish to 0/6/0");

    t.row("A file of six bytes or less that has a successor");
    t.when("between equal indexes", empty(50).end(EMPTY, 0), "FILE_EMPTY to 0/6/0");
    t.when(
        "seen while live", empty(50).unindexed().seenLive().end(EMPTY, 0), "FILE_EMPTY to 0/6/0");
    t.when("after unindexed changes", empty(50).unindexed().end(EMPTY, 0), "doubt 1 to 0/6/0");
    t.when("inside a request", empty(50).holding(50).end(EMPTY, 0), "doubt 1 to 0/6/0");
    t.when("with a jump, at first", empty(60).end(EMPTY, 0), "retry to confirm");
    t.when(
        "with a jump, repeated",
        empty(60).repeated().end(EMPTY, 0),
        "gap [missing 5:0..] to 0/6/0");
    t.when(
        "seen while live, before a missing file",
        files(5, 7).atFileStart().seenLive().end(EMPTY, 0),
        "FILE_EMPTY to 0/6/0");
  }

  private static Scene corruptAgain() {
    return files(5).failedBefore(new FileStamp("inode", 0, 0, false));
  }

  private static void damage(Table t) {
    t.row("EOF or corruption in a near-live file");
    t.when("EOF at first", files(5, 6).eof(), "retry to confirm");
    t.when("EOF repeated", files(5, 6).repeated().eof(), "stall for 30000 ms");
    t.when("EOF for long", files(5, 6).repeated().waited(30_000).eof(), "salvage");
    t.when("under a footer", files(5, 6).repeated().footer(9).corrupt(false, null), "salvage");
    t.when("corruption in the live file", files(5).corrupt(false, null), "retry to confirm");
    t.when("corruption there, repeated", corruptAgain().corrupt(false, null), "stall for 30000 ms");
    t.when(
        "corruption there, for long",
        corruptAgain().waited(30_000).corrupt(false, null),
        "salvage");
    t.when("with no later segment", corruptAgain().waited(30_000).corrupt(true, null), "stall");
    t.when(
        "with a later segment",
        corruptAgain().waited(30_000).corrupt(true, 5L),
        "gap [corrupt 5:4..] to 0/5/5");
    t.when(
        "corruption that was searched",
        files(5, 6).repeated().corrupt(true, 6L),
        "retry to confirm");
    t.when("in a dump", files(5, 6).dump().repeated().eof(), "salvage");
    t.when("in a removed region", files(5).removal(NONE).repeated().eof(), "salvage");
    t.row("EOF in an older file");
    t.when("at first", files(5, 6, 7).eof(), "retry to confirm");
    t.when("repeated", files(5, 6, 7).repeated().eof(), "salvage");
    t.when(
        "in another inode", changedFrom(new FileStamp("other", 100, 1, false)), "retry to confirm");
    t.when(
        "at another length", changedFrom(new FileStamp("inode", 99, 1, false)), "retry to confirm");
    t.when(
        "at another time", changedFrom(new FileStamp("inode", 100, 2, false)), "retry to confirm");
    t.when(
        "in a file that has just grown",
        files(5, 6, 7).salvaged().stamp(new FileStamp("inode", 101, 1, false)).eof(),
        "retry to confirm");
    t.when("salvaged", files(5, 6, 7).salvaged().eof(), "gap [truncated 5:4..] to 0/6/0");
    t.when(
        "before what was published, with no index lost by IoTDB",
        files(5, 6, 7).salvaged().end(TORN, 3),
        "gap [truncated 5:4..] to 0/6/0");
    t.when(
        "after the held request",
        files(5, 6, 7).salvaged().holding(52).heldRequestEnded().eof(),
        "publish held, gap [truncated 5:4..] to 0/6/0");
    t.row("Bytes that cannot be an entry, or that contradict a sound footer");
    t.when("at first", files(5, 6, 7).corrupt(false, null), "retry to confirm");
    t.when("repeated", files(5, 6, 7).repeated().corrupt(false, null), "salvage");
    t.when(
        "before a readable entry",
        files(5, 6, 7).repeated().footer(9).corrupt(true, 6L),
        "gap [corrupt 5:4..5] to 0/5/6");
    t.when(
        "with no footer",
        files(5, 6, 7).repeated().corrupt(true, null),
        "gap [corrupt 5:4..] to 0/6/0");
    t.when(
        "with a footer",
        files(5, 6, 7).repeated().footer(9).corrupt(true, null),
        "gap [corrupt 5:4..8] to 0/6/0");
    t.when(
        "in a file that was read whole",
        files(5, 6, 7).repeated().footer(4).corrupt(true, null),
        "FILE_READ to 0/6/0");
  }

  private static void absentFiles(Table t) {
    t.row("A file that the slot evicted");
    t.when("half read", files(6).evicted(9L).noFile(), "gap [slot_limit 5:4..8] to 0/6/0");
    t.when("with no count", files(6).evicted(null).noFile(), "gap [slot_limit 5:4..] to 0/6/0");
    t.when("read whole", files(6).evicted(4L).noFile(), "finish to 0/6/0");
    t.when(
        "with no change left",
        files(6)
            .evictedWith(new EvictionNote(9L, null, 4L, Written.UNKNOWN, Contents.UNKNOWN))
            .noFile(),
        "finish to 0/6/0");
    t.when(
        "empty",
        files()
            .file(6, 50)
            .atFileStart()
            .evictedWith(new EvictionNote(null, 0L, 0L, Written.UNKNOWN, Contents.UNKNOWN))
            .noFile(),
        "FILE_EMPTY to 0/6/0");
    t.row("Unread version ids that are gone");
    t.when("with indexes", files(7).noFile(), "gap [missing 5:4.., missing 6:0..] to 0/7/0");
    t.when("with none", files().file(7, 52).noFile(), "doubt 2 to 0/7/0");
    t.when(
        "inside a request",
        files().file(6, 52).midRequest().noFile(),
        "gap [missing 5:4..] to 0/6/0");
    t.when(
        "after unindexed changes",
        files().file(6, 52).unindexed().noFile(),
        "gap [missing 5:4..] to 0/6/0");
    t.when("in an empty folder", files().noFile(), "caught up");
  }

  private static void removals(Table t) throws IOException {
    String unwatched = "gap [region_removed 5:4..] to 0/5/0 removed";
    t.row("A removed folder");
    t.when(
        "after its live file",
        files(5).removal(NONE).tail(Tail.UNSEALED).eof(),
        "FILE_READ to 0/6/0");
    t.when(
        "with files unread",
        files().removal(WATCHED, 6, -1).noFile(),
        "gap [region_removed 5:4.., region_removed 6:0..] to 0/7/0 removed");
    t.when("watched", files().removal(WATCHED).noFile(), "REGION_READ to 0/5/0 removed");
    t.when(
        "last file unsealed",
        files().removal(NONE).tail(Tail.UNSEALED).noFile(),
        "REGION_READ to 0/5/0 removed");
    t.when(
        "last file empty",
        files().removal(NONE).tail(Tail.EMPTY).noFile(),
        "publish held, " + unwatched);
    t.when(
        "last file empty, just listed",
        files().removal(RECENT).tail(Tail.EMPTY).noFile(),
        "doubt 1 to 0/5/0 removed");
    t.when(
        "last file unsealed, in format V3",
        files().removal(NONE).tail(Tail.UNSEALED_V3).noFile(),
        "doubt 1 to 0/5/0 removed");
    t.when(
        "last file sealed, just listed",
        files().removal(RECENT).tail(Tail.SEALED).noFile(),
        "doubt 1 to 0/5/0 removed");
    t.when(
        "last file sealed",
        files().removal(NONE).tail(Tail.SEALED).noFile(),
        "publish held, " + unwatched);
    t.when("last file not read", files().removal(RECENT).noFile(), unwatched);
    t.when(
        "not yet marked, with an unlinked last file",
        files(4).unnoticed(Unnoticed.REMOVAL).failedBefore(null).noFile(),
        "stall");
    t.when("accounted for", files(4).removal(NONE).afterRemoval(77).noFile(), "caught up");
    t.row("A recreated folder");
    String recreated = "gap [region_removed 5:4..] to 1/0/0";
    t.when("in the slot", files().removal(WATCHED, 4, 1).noFile(), "REGION_READ to 1/0/0");
    t.when(
        "not yet in the slot",
        files(5).unnoticed(Unnoticed.RECREATION).tail(Tail.UNSEALED).eof(),
        "stall");
    t.when("after a removal", files(0).afterRemoval(77).noFile(), "REGION_RETURNED to 1/0/0");
    t.when(
        "and removed again",
        files(0).removal(NONE).afterRemoval(76).noFile(),
        "REGION_RETURNED to 1/0/0");
    t.when(
        "after a removal that is in the slot",
        files(4).removal(NONE, 4, 1).afterRemoval(77).noFile(),
        "REGION_RETURNED to 1/0/0");
    t.when("with only older files, at first", files(0).noFile(), "retry to confirm");
    t.when("with only older files, repeated", files(0).failedBefore(null).noFile(), recreated);
    t.when(
        "with our live file still open",
        files(0).failedBefore(null).tail(Tail.UNSEALED).eof(),
        "REGION_READ to 1/0/0");
    t.when(
        "that the keeper missed",
        files(0).slot().failedBefore(null).tail(Tail.UNSEALED).eof(),
        "publish held, " + recreated);
    t.when("with another start index", files(5).finds(opened(49)), recreated);
    t.when(
        "with another first change",
        files(5).fingerprint(1).entry(entry(Entries.row(51, 1)), 0, true),
        recreated);
    t.row("A region of an excluded database");
    t.when("with newer files", files(5, 9).finds(new Finding.Excluded()), "EXCLUDED to 0/9/0");
    t.when("recreated", files(1).finds(new Finding.Excluded()), "EXCLUDED to 1/1/0");
    t.when(
        "removed",
        files().removal(NONE).finds(new Finding.Excluded()),
        "EXCLUDED to 0/5/4 removed");
  }

  private static Scene crashed() {
    return files(5).file(6, 52).repeated();
  }

  private static Scene empty(long nextStartIndex) {
    return files(5, 7).file(6, nextStartIndex).atFileStart();
  }

  private static Verdict changedFrom(FileStamp before) {
    return files(5, 6, 7).failedBefore(before).eof();
  }

  private static Finding opened(long startIndex) {
    return new Finding.Opened(new WalFileName(5, startIndex, true));
  }

  private static Finding ioError() {
    return new Finding.IoError(new IOException("Input/output error"));
  }

  private static Entry entry(byte[] bytes) throws IOException {
    Path path = Files.write(dir.resolve("entry"), new WalWriter().segment(bytes).live());
    try (OpenFile file = Disk.LOCAL.open(path)) {
      return new WalFileReader(file, "root.sg", new Buffers()).next(Scene.MAX_ENTRY_BYTES);
    }
  }

  private static String describe(Verdict verdict) {
    if (verdict instanceof Verdict.Wait wait) {
      String limit = wait.atMostMillis() == null ? "" : " for " + wait.atMostMillis() + " ms";
      return (wait.obstacle() == null ? "caught up" : "stall") + limit;
    } else if (verdict instanceof Verdict.Retry retry) {
      return retry.suspicion() == null ? "retry" : "retry to confirm";
    } else if (verdict instanceof Verdict.Skip skip) {
      return (skip.heldRequestEnded() ? "publish held, " : "") + gap(skip.loss()) + to(skip.to());
    } else if (verdict instanceof Verdict.Rewind rewind) {
      return gap(rewind.loss()) + to(rewind.to());
    } else if (verdict instanceof Verdict.Doubt doubt) {
      return "doubt " + doubt.files() + to(doubt.to());
    } else if (verdict instanceof Verdict.FinishFile finish) {
      return (finish.footerDamaged() ? "finish and warn" : "finish") + to(finish.to());
    } else if (verdict instanceof Verdict.Advance advance) {
      return advance.reason() + to(advance.to());
    } else if (verdict instanceof Verdict.Learn learn) {
      return "learn at " + place(learn.marks());
    } else if (verdict instanceof Verdict.Adopt adopt) {
      return "adopt " + adopt.generation();
    }
    return verdict instanceof Verdict.CompleteRequest
        ? "publish held"
        : verdict.getClass().getSimpleName().toLowerCase(Locale.ROOT);
  }

  private static String gap(Loss loss) {
    return "gap "
        + loss.files().stream()
            .map(
                file ->
                    "%s %s:%s..%s"
                        .formatted(
                            file.cause().label(),
                            file.version(),
                            file.fromEntry(),
                            Objects.toString(file.toEntry(), "")))
            .toList();
  }

  private static String to(ReadCursor cursor) {
    return " to " + place(cursor) + (cursor.checkpoint().isRemoved() ? " removed" : "");
  }

  private static String place(ReadCursor cursor) {
    return cursor.position().epoch() + "/" + cursor.file() + "/" + cursor.entry();
  }
}
