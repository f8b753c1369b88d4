package io.iotdbwal.connect.offset;

import io.iotdbwal.source.Gap;
import java.util.Objects;

/** A region's gap counters. They are stored in its offsets, so a restart counts no gap twice. */
public record Totals(long fileGap, long fileGapEntries, long walGap, long possiblyLostFiles) {
  public static final Totals NONE = new Totals(0, 0, 0, 0);

  public Totals plus(Gap gap) {
    return new Totals(
        fileGap + gap.skippedFiles(),
        fileGapEntries + gap.knownEntries(),
        walGap + Objects.requireNonNullElse(gap.lostIndexes(), 0L),
        possiblyLostFiles);
  }

  public Totals plusPossibleLoss(long files) {
    return new Totals(fileGap, fileGapEntries, walGap, possiblyLostFiles + files);
  }
}
