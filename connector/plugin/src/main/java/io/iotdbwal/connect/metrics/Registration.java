package io.iotdbwal.connect.metrics;

import io.iotdbwal.io.Time;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.source.RegionIdentity;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One MBean under its fixed name. Several holders can want a name at once: the connector and its
 * tasks share the slot's, and an abandoned task can outlive its successor's start. The latest of
 * those that are still open is the one shown.
 */
public final class Registration implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Registration.class);
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

  /** Static like the MBean server, which cannot say who registered a name. */
  private static final Map<ObjectName, Deque<Registration>> HOLDERS = new HashMap<>();

  private final ObjectName name;
  private final StandardMBean bean;

  private Registration(ObjectName name, StandardMBean bean) {
    this.name = name;
    this.bean = bean;
  }

  public static Registration ofRegion(RegionIdentity identity, RegionGauges gauges) {
    String region = ",region=" + ObjectName.quote(identity.region().folder());
    return open(
        name("region", identity.connector(), identity.node()) + region,
        gauges,
        RegionGaugesMBean.class);
  }

  public static Registration ofTask(String connector, int node, int task, TaskGaugesMBean gauges) {
    return open(name("task", connector, node) + ",task=" + task, gauges, TaskGaugesMBean.class);
  }

  public static Registration ofSlot(String connector, Slot slot, Time time) {
    return open(
        name("slot", connector, slot.node().id()),
        new SlotGauges(slot, time),
        SlotGaugesMBean.class);
  }

  @Override
  public void close() {
    synchronized (HOLDERS) {
      Deque<Registration> holders = HOLDERS.get(name);
      if (holders == null) {
        return;
      }
      boolean shown = holders.getLast() == this;
      holders.remove(this);
      if (holders.isEmpty()) {
        HOLDERS.remove(name);
      }
      try {
        if (shown) {
          show(name, holders.peekLast());
        }
      } catch (JMException e) {
        LOG.warn("Cannot unregister {}", name, e);
      }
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
      Registration opened = new Registration(new ObjectName(name), new StandardMBean(gauges, type));
      synchronized (HOLDERS) {
        show(opened.name, opened);
        HOLDERS.computeIfAbsent(opened.name, key -> new ArrayDeque<>()).addLast(opened);
      }
      return opened;
    } catch (JMException e) {
      throw new IllegalStateException("Cannot register " + name, e);
    }
  }

  private static void show(ObjectName name, @Nullable Registration holder) throws JMException {
    if (SERVER.isRegistered(name)) {
      SERVER.unregisterMBean(name);
    }
    if (holder != null) {
      SERVER.registerMBean(holder.bean, name);
    }
  }
}
