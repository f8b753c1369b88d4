package io.iotdbwal.bench;

import io.iotdbwal.bench.ConnectorSetup.Source;
import io.iotdbwal.testing.servers.SandboxException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Rows a second into Kafka: the connector, Connect's own limit, and the subscription bridge. */
final class Throughput {
  private static final String PANEL = "Into Kafka, rows a second";

  /** Tablets go so fast that the usual backlog would give a run of about a second. */
  private static final int TABLET_COPIES = 5;

  /** In new JVMs, each contestant's rate still rises in its third and fourth run. */
  private static final int FIRST_WARM_UP_ROUNDS = 3;

  private Throughput() {}

  /** The usual backlog against both peers, and doubles of 17 digits against the bridge. */
  static void againstPeers(Rig rig) {
    ConnectorSetup memory = ConnectorSetup.shipped(Source.MEMORY);
    ConnectorSetup row = ConnectorSetup.shipped(Source.ROW);
    ConnectorSetup tablet = ConnectorSetup.shipped(Source.TABLET);

    // The two sides of each ratio that has a target run one after the other.
    Race race = new Race(rig);
    race.enter(memory);
    race.enter(row);
    race.enter(SubscriptionBridge.LABEL, backlog -> SubscriptionBridge.run(rig, backlog));
    race.enter(
        tablet.label(),
        backlog -> ConnectRun.run(rig, rig.worker(), tablet, backlog.repeated(TABLET_COPIES)));
    race.warmUp(rig.usual(), FIRST_WARM_UP_ROUNDS);
    race.run("The usual backlog", rig.usual(), rig.usual());
    requireIdentical(race.results(row.label()).get(0), race.results(memory.label()).get(0));

    double rows = race.rate(row.label());
    double bridge = race.rate(SubscriptionBridge.LABEL);
    rig.report.ratio("row_vs_connect_limit", rows / race.rate(memory.label()));
    rig.report.ratio("row_vs_subscription", rows / bridge);
    rig.report.ratio("tablet_vs_subscription", race.rate(tablet.label()) / bridge);
    race.chart(PANEL);

    Race precise = new Race(rig);
    precise.enter(row);
    precise.enter(SubscriptionBridge.LABEL, backlog -> SubscriptionBridge.run(rig, backlog));
    precise.run("Doubles of 17 digits", rig.fullPrecision(), rig.fullPrecision());
    rig.report.ratio(
        "row_vs_subscription_full_precision",
        precise.rate(row.label()) / precise.rate(SubscriptionBridge.LABEL));
    precise.chart("The same with doubles of 17 digits");
  }

  /** The task's own JSON against structs and each JSON converter. */
  static void encodings(Rig rig) {
    for (Source format : List.of(Source.ROW, Source.TABLET)) {
      ConnectorSetup json = ConnectorSetup.shipped(format);
      Race race = new Race(rig);
      race.enter(json);
      race.enter(json.withConverter(ShippedSettings.STREAMING_CONVERTER));
      race.enter(json.withConverter(ShippedSettings.STOCK_CONVERTER));
      race.warmUp(rig.usual(), format == Source.ROW ? FIRST_WARM_UP_ROUNDS : 1);
      race.run("The usual backlog", rig.usual(), rig.usual());
    }
  }

  /** Two regions that each have the usual backlog. Their ids put them on different tasks. */
  static void twoTasks(Rig rig) {
    for (Source format : List.of(Source.ROW, Source.TABLET)) {
      ConnectorSetup one = ConnectorSetup.shipped(format);
      ConnectorSetup two = one.with(Map.entry("tasks.max", "2"));
      RecordedBacklog backlog =
          rig.usual().repeated(format == Source.TABLET ? TABLET_COPIES : 1).spread(2);
      Race race = new Race(rig);
      race.enter(one);
      race.enter(two);
      race.run("Two busy regions", backlog, backlog);
      rig.report.ratio(
          format.name().toLowerCase(Locale.ROOT) + "_two_tasks_vs_one",
          race.rate(two.label()) / race.rate(one.label()));
    }
  }

  /**
   * Single-row inserts, where the cost per entry is highest, and a wide table, where that per row
   * is.
   */
  static void otherShapes(Rig rig) {
    Race single = new Race(rig);
    single.enter(ConnectorSetup.shipped(Source.ROW));
    RecordedBacklog linked = rig.singleRows().repeated(10);
    single.run("Single-row inserts, their files linked ten times", linked, linked);

    Race wide = new Race(rig);
    wide.enter(ConnectorSetup.shipped(Source.ROW));
    wide.enter(ConnectorSetup.shipped(Source.TABLET));
    wide.run("A table of 200 columns", rig.wideTable(), rig.wideTable());
  }

  /** Fails unless two runs put the same bytes into Kafka, in the same order. */
  static void requireIdentical(Delivery.Checked ours, Delivery.Checked fromMemory) {
    if (ours.digest() != fromMemory.digest()) {
      throw new SandboxException("The task that works from memory made other records than ours");
    }
  }
}
