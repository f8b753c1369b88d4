package io.iotdbwal.connect.metrics;

import io.iotdbwal.connect.record.Origin;
import io.iotdbwal.io.Time;
import io.iotdbwal.slot.Slot;
import java.lang.management.ManagementFactory;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One MBean under its fixed name. A task that was abandoned can outlive its successor's start, so
 * the successor takes the name over, and the old one removes only its own.
 */
public final class Registration implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Registration.class);
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

  private final ObjectName name;
  private final Owned bean;

  private static final class Owned extends StandardMBean {
    volatile boolean registered;

    <T> Owned(T implementation, Class<T> type) throws JMException {
      super(implementation, type);
    }

    @Override
    public void postRegister(Boolean done) {
      super.postRegister(done);
      registered = done;
    }

    @Override
    public void postDeregister() {
      super.postDeregister();
      registered = false;
    }
  }

  private <T> Registration(
      String type, String connector, int node, String rest, T gauges, Class<T> face) {
    try {
      name =
          new ObjectName(
              "io.iotdbwal:type="
                  + type
                  + ",connector="
                  + ObjectName.quote(connector)
                  + ",node="
                  + node
                  + rest);
      bean = new Owned(gauges, face);
      synchronized (SERVER) {
        try {
          SERVER.registerMBean(bean, name);
        } catch (InstanceAlreadyExistsException e) {
          SERVER.unregisterMBean(name);
          SERVER.registerMBean(bean, name);
        }
      }
    } catch (JMException e) {
      throw new IllegalStateException("Cannot register the " + type + " gauges", e);
    }
  }

  public static Registration ofRegion(Origin origin, RegionGauges gauges) {
    String region = ",region=" + ObjectName.quote(origin.region().folder());
    return new Registration(
        "region", origin.connector(), origin.node(), region, gauges, RegionGaugesMBean.class);
  }

  public static Registration ofTask(String connector, int node, int task, TaskGaugesMBean gauges) {
    return new Registration(
        "task", connector, node, ",task=" + task, gauges, TaskGaugesMBean.class);
  }

  public static Registration ofSlot(String connector, Slot slot, Time time) {
    return new Registration(
        "slot", connector, slot.node().id(), "", new SlotGauges(slot, time), SlotGaugesMBean.class);
  }

  @Override
  public void close() {
    synchronized (SERVER) {
      try {
        if (bean.registered) {
          SERVER.unregisterMBean(name);
        }
      } catch (JMException e) {
        LOG.warn("Cannot unregister {}", name, e);
      }
    }
  }
}
