package io.iotdbwal.replay;

import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The log lines of replay, but for those of gaps, which {@link GapBuilder} writes. */
final class ReplayLog {
  private static final Logger LOG = LoggerFactory.getLogger(WalSource.class);

  private ReplayLog() {}

  static void moved(Region region, ReadCursor from, Verdict.Move move, ReadCursor to) {
    if (move instanceof Verdict.Doubt doubt) {
      LOG.warn(
          "Region {}: {} unproven WAL files from version {}. {}",
          region,
          doubt.files(),
          from.file(),
          doubt.reason());
    } else if (move instanceof Verdict.FinishFile finish && finish.footerDamaged()) {
      LOG.warn(
          "The footer of {} is damaged. All entries up to the end marker were read, so nothing is"
              + " lost",
          Text.quote(String.valueOf(finish.file().path())));
    }
    if (to.checkpoint().isRemoved()) {
      LOG.info("Region {} was removed", region);
    } else if (to.beginsGenerationAfter(from)) {
      LOG.info(
          "The folder of region {} was recreated, and is read as epoch {}",
          region,
          to.position().epoch());
    }
  }

  static void retry(Region region, ReadCursor at, long delayMillis, String reason) {
    LOG.warn(
        "Region {}: cannot read entry {} of version {}, retrying in {} ms: {}",
        region,
        at.entry(),
        at.file(),
        delayMillis,
        Text.quote(reason));
  }

  static void epochsNotSaved(Region region, IOException error) {
    LOG.warn(
        "Cannot store the position of region {} in the slot: {}. If the worker crashes before that"
            + " works again, a rewind can go unreported and an epoch can be used twice",
        region,
        Text.quote(Text.describe(error)));
  }

  static void cutFragments(Region region, long version, int fragments) {
    if (fragments > 0) {
      LOG.warn(
          "IoTDB's crash repair cut {} unpublished fragments from version {} of region {}",
          fragments,
          version,
          region);
    }
  }
}
