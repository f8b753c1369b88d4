package io.iotdbwal.connect.monitoring;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.StandardMBean;

/** The MBean of a region's ownership, which a task registers only once IoTDB has listed regions. */
final class FixedOwnership implements AutoCloseable {
  /** JMX takes only a public interface. */
  public interface Gauges {
    default long getOwned() {
      return 0;
    }

    default long getOwnerNode() {
      return -1;
    }

    default long getOwnerRunning() {
      return 1;
    }

    default long getHandovers() {
      return 3;
    }
  }

  private final ObjectName name;

  FixedOwnership(String connector, String cluster, String region) throws JMException {
    name =
        new ObjectName(
            "io.iotdbwal:type=ownership,connector=%s,node=1,cluster=%s,region=%s"
                .formatted(
                    ObjectName.quote(connector),
                    ObjectName.quote(cluster),
                    ObjectName.quote(region)));
    ManagementFactory.getPlatformMBeanServer()
        .registerMBean(new StandardMBean(new Gauges() {}, Gauges.class), name);
  }

  @Override
  public void close() throws JMException {
    ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
  }
}
