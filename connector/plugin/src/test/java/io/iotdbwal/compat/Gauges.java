package io.iotdbwal.compat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.management.ManagementFactory;
import java.util.Set;
import java.util.TreeSet;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Reads the connector's MBeans. */
final class Gauges {
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

  /** These follow the clock, the scheduler or the disk's free space, so only their type is kept. */
  private static final Set<String> UNSTABLE = Set.of("SecondsStalled", "Retries", "HeadroomBytes");

  private Gauges() {}

  /** The attributes of each MBean of this type, or of every type for "*". */
  static ObjectNode read(String type) throws JMException {
    String pattern =
        "io.iotdbwal:type=%s,connector=\"%s\",*".formatted(type, Worker.CONNECTOR_NAME);
    ObjectNode beans = Json.object();
    for (ObjectName name : new TreeSet<>(SERVER.queryNames(new ObjectName(pattern), null))) {
      try {
        beans.set(name.getCanonicalName(), attributes(name));
      } catch (InstanceNotFoundException unregisteredMeanwhile) {
        continue;
      }
    }
    return beans;
  }

  private static JsonNode attributes(ObjectName bean) throws JMException {
    ObjectNode attributes = Json.object();
    for (MBeanAttributeInfo info : SERVER.getMBeanInfo(bean).getAttributes()) {
      String name = info.getName();
      Object value = SERVER.getAttribute(bean, name);
      if (UNSTABLE.contains(name)) {
        attributes.put(name, "<any " + value.getClass().getSimpleName() + ">");
      } else {
        attributes.set(
            name, name.equals("Diagnostics") ? Json.parse((String) value) : Json.of(value));
      }
    }
    return attributes;
  }
}
