package io.iotdbwal.connect.metrics;

import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerDelegate;
import javax.management.MBeanServerNotification;
import javax.management.NotCompliantMBeanException;
import javax.management.NotificationListener;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets several MBeans want one name, and shows the latest of those that are still open.
 *
 * <p>A worker with two releases of the plugin has two copies of this class, which share nothing but
 * the MBean server. So the server is the lock, each copy removes only an MBean of its own, and each
 * takes a name back that has become free.
 */
final class SharedNames {
  private static final Logger LOG = LoggerFactory.getLogger(SharedNames.class);
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();
  private static final Map<ObjectName, Deque<Bean>> HOLDERS = new ConcurrentHashMap<>();

  /** Whoever frees a name may be about to use it, and the first release does not take the lock. */
  private static final Executor LATER =
      CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run);

  /** This must not wait for the lock, since the server blocks the name while it calls this. */
  private static final NotificationListener ON_REMOVAL =
      (notification, handback) -> {
        if (notification instanceof MBeanServerNotification change
            && change.getType().equals(MBeanServerNotification.UNREGISTRATION_NOTIFICATION)
            && HOLDERS.containsKey(change.getMBeanName())) {
          LATER.execute(() -> showIfFree(change.getMBeanName()));
        }
      };

  private SharedNames() {}

  /** An MBean that knows whether it is the one that the server shows. */
  static final class Bean extends StandardMBean {
    private volatile boolean shown;

    <T> Bean(T gauges, Class<T> type) throws NotCompliantMBeanException {
      super(gauges, type);
    }

    @Override
    public void postRegister(Boolean registered) {
      super.postRegister(registered);
      shown = registered;
    }

    @Override
    public void postDeregister() {
      super.postDeregister();
      shown = false;
    }
  }

  static void add(ObjectName name, Bean bean) throws JMException {
    synchronized (SERVER) {
      if (SERVER.isRegistered(name)) {
        SERVER.unregisterMBean(name);
      }
      SERVER.registerMBean(bean, name);
      if (HOLDERS.isEmpty()) {
        SERVER.addNotificationListener(MBeanServerDelegate.DELEGATE_NAME, ON_REMOVAL, null, null);
      }
      HOLDERS.computeIfAbsent(name, key -> new ArrayDeque<>()).addLast(bean);
    }
  }

  /** Does nothing for an MBean that was removed before. */
  static void remove(ObjectName name, Bean bean) throws JMException {
    synchronized (SERVER) {
      Deque<Bean> holders = HOLDERS.get(name);
      if (holders == null || !holders.remove(bean)) {
        return;
      }
      if (holders.isEmpty()) {
        HOLDERS.remove(name);
      }
      if (HOLDERS.isEmpty()) {
        SERVER.removeNotificationListener(MBeanServerDelegate.DELEGATE_NAME, ON_REMOVAL);
      }
      if (bean.shown) {
        SERVER.unregisterMBean(name);
        showIfFree(name);
      }
    }
  }

  private static void showIfFree(ObjectName name) {
    synchronized (SERVER) {
      Deque<Bean> holders = HOLDERS.get(name);
      try {
        if (holders != null && !SERVER.isRegistered(name)) {
          SERVER.registerMBean(holders.getLast(), name);
        }
      } catch (JMException e) {
        LOG.warn("Cannot register {} again", name, e);
      }
    }
  }
}
