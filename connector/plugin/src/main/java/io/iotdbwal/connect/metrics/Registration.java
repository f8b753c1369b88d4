package io.iotdbwal.connect.metrics;

import io.iotdbwal.connect.status.GapLedger;
import io.iotdbwal.io.Time;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.source.RegionIdentity;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One MBean under its fixed name. Several holders can want a name at once: the connector and its
 * tasks share the slot's, and an abandoned task can outlive its successor's start. The latest of
 * those that are still open is the one shown.
 */
public final class Registration implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Registration.class);

  private final ObjectName name;
  private final SharedNames.Bean bean;

  /** Further MBeans that end with this one. */
  private final List<Registration> parts = new CopyOnWriteArrayList<>();

  private Registration(ObjectName name, SharedNames.Bean bean) {
    this.name = name;
    this.bean = bean;
  }

  public static Registration ofRegion(RegionIdentity identity, RegionGauges gauges) {
    String region = ",region=" + ObjectName.quote(identity.region().folder());
    Registration opened =
        open(
            name("region", identity.connector(), identity.node()) + region,
            gauges,
            RegionGaugesMBean.class);
    String byCause = name("gap", identity.connector(), identity.node()) + region + ",cause=";
    GapLedger gaps = gauges.gaps();
    gaps.onCause(
        cause -> {
          GapGaugesMBean ofCause = () -> gaps.count(gap -> gap.causes().contains(cause));
          opened.parts.add(open(byCause + cause, ofCause, GapGaugesMBean.class));
        });
    return opened;
  }

  public static Registration ofOwnership(RegionIdentity identity, OwnershipGaugesMBean gauges) {
    String keys =
        ",cluster=%s,region=%s"
            .formatted(
                ObjectName.quote(identity.cluster()), ObjectName.quote(identity.region().folder()));
    return open(
        name("ownership", identity.connector(), identity.node()) + keys,
        gauges,
        OwnershipGaugesMBean.class);
  }

  public static Registration ofTask(String connector, int node, int task, TaskGaugesMBean gauges) {
    return open(name("task", connector, node) + ",task=" + task, gauges, TaskGaugesMBean.class);
  }

  public static Registration ofConnection(
      String connector, int node, int task, ConnectionGaugesMBean gauges) {
    return open(
        name("connection", connector, node) + ",task=" + task, gauges, ConnectionGaugesMBean.class);
  }

  public static Registration ofSlot(String connector, Slot slot, Time time) {
    return open(
        name("slot", connector, slot.node().id()),
        new SlotGauges(slot, time),
        SlotGaugesMBean.class);
  }

  @Override
  public void close() {
    parts.forEach(Registration::close);
    try {
      SharedNames.remove(name, bean);
    } catch (JMException e) {
      LOG.warn("Cannot unregister {}", name, e);
    }
  }

  private static String name(String type, String connector, int node) {
    return "io.iotdbwal:type="
        + type
        + ",connector="
        + ObjectName.quote(connector)
        + ",node="
        + node;
  }

  private static <T> Registration open(String name, T gauges, Class<T> type) {
    try {
      Registration opened =
          new Registration(new ObjectName(name), new SharedNames.Bean(gauges, type));
      SharedNames.add(opened.name, opened.bean);
      return opened;
    } catch (JMException e) {
      throw new IllegalStateException("Cannot register " + name, e);
    }
  }
}
