package io.iotdbwal.cli;

import io.iotdbwal.format.Buffers;
import io.iotdbwal.format.CorruptWalException;
import io.iotdbwal.format.Entry;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.OpenFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;

/**
 * What one WAL file holds, and what state it is in.
 *
 * @param format 2 or 3, or 0 if unknown
 * @param entries those that can be read, separators and snapshots included
 * @param replicated the inserts that another replica accepted
 */
record FileReport(
    State state,
    String detail,
    int format,
    long bytes,
    long entries,
    long changes,
    long replicated) {

  enum State {
    SEALED,
    LIVE,
    EMPTY,
    TRUNCATED,
    DAMAGED,
    UNSUPPORTED,
    UNREADABLE,
    GONE;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }

    boolean wasRead() {
      return this != UNSUPPORTED && this != UNREADABLE && this != GONE;
    }

    boolean isSound() {
      return this == SEALED || this == LIVE || this == EMPTY || this == GONE;
    }
  }

  /** Reads a whole file. Only the {@code newest} of its folder is expected to have no footer. */
  static FileReport of(Path path, String database, boolean newest, Buffers buffers) {
    long bytes = 0;
    try (OpenFile file = Disk.LOCAL.open(path)) {
      bytes = file.size();
      WalFileReader reader = new WalFileReader(file, database, buffers);
      try {
        return scan(reader, newest);
      } finally {
        reader.recycle();
      }
    } catch (NoSuchFileException e) {
      return unread(State.GONE, "deleted or renamed just now", bytes);
    } catch (UnsupportedWalException e) {
      return unread(State.UNSUPPORTED, Failures.explain(e), bytes);
    } catch (IOException e) {
      return unread(State.UNREADABLE, Failures.explain(e), bytes);
    }
  }

  String describe() {
    return state.label() + (detail.isEmpty() ? "" : ": " + detail);
  }

  private static FileReport unread(State state, String detail, long bytes) {
    return new FileReport(state, detail, 0, bytes, 0, 0, 0);
  }

  private static FileReport scan(WalFileReader reader, boolean newest) throws IOException {
    reader.refresh();
    if (!newest && reader.sealedEntries().isEmpty()) {
      reader.salvage();
    }
    long entries = 0;
    long changes = 0;
    long replicated = 0;
    String damage = "";
    while (true) {
      try {
        Entry entry = reader.next(0);
        if (entry == null) {
          break;
        }
        entries++;
        if (entry.type().isChange()) {
          changes++;
          replicated += !entry.type().isDelete() && entry.searchIndex() == Entry.NO_INDEX ? 1 : 0;
        }
      } catch (CorruptWalException e) {
        damage = damage.isEmpty() ? "at entry " + reader.entry() + ", " + e.getMessage() : damage;
        if (!reader.skipDamaged()) {
          break;
        }
      }
    }
    State state = damage.isEmpty() ? stateAtEnd(reader, newest) : State.DAMAGED;
    String detail = damage.isEmpty() ? detailAtEnd(reader, state) : damage;
    return new FileReport(
        state, detail, reader.format(), reader.size(), entries, changes, replicated);
  }

  private static State stateAtEnd(WalFileReader reader, boolean newest) {
    if (reader.ended()) {
      return State.SEALED;
    }
    if (newest) {
      return State.LIVE;
    }
    return reader.empty() ? State.EMPTY : State.TRUNCATED;
  }

  private static String detailAtEnd(WalFileReader reader, State state) {
    if (state == State.SEALED) {
      return reader.sealedEntries().isEmpty() ? "its entries are whole, but not its footer" : "";
    }
    if (reader.empty()) {
      return "";
    }
    if (!reader.atBoundary()) {
      return "it ends inside entry " + reader.entry();
    }
    return state == State.LIVE ? "" : "it has no end marker";
  }
}
