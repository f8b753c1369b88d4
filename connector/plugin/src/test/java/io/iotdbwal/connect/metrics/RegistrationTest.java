package io.iotdbwal.connect.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Two copies of the plugin in one JVM, as on a worker that has two of its releases. */
class RegistrationTest {
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final ClassLoader older = plugin();
  private final ClassLoader newer = plugin();

  @AfterEach
  void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  @Test
  void aLingeringTaskLeavesItsSuccessorsMBeanAlone() throws Exception {
    AutoCloseable lingering = register(older, 1);
    AutoCloseable successor = register(newer, 2);
    assertThat(shown()).isEqualTo(2);

    lingering.close();
    assertThat(shown()).isEqualTo(2);
    successor.close();
    assertThat(shown()).isNull();
  }

  @Test
  void anEarlierHolderOfTheSameLoaderDoesNotReplaceTheSuccessor() throws Exception {
    register(older, 1);
    AutoCloseable lingering = register(older, 2);
    register(newer, 3);

    lingering.close();
    assertThat(shown()).isEqualTo(3);
  }

  @Test
  void anEarlierHolderIsShownAgainWhenTheLaterOneCloses() throws Exception {
    register(older, 1);
    register(older, 2).close();
    assertThat(shown()).isEqualTo(1);

    register(newer, 3).close();
    awaitShown(1);
  }

  /** The first release removes the name when it closes, whoever has it by then. */
  @Test
  void anMBeanThatSomebodyElseRemovesComesBack() throws Exception {
    AutoCloseable successor = register(newer, 2);
    SERVER.unregisterMBean(name());

    awaitShown(2);
    successor.close();
    assertThat(shown()).isNull();
  }

  private static void awaitShown(long regions) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(shown()).isEqualTo(regions));
  }

  private AutoCloseable register(ClassLoader plugin, long regions) throws Exception {
    Class<?> type = plugin.loadClass(Registration.class.getName());
    assertThat(type.getClassLoader()).isSameAs(plugin);
    Class<?> bean = plugin.loadClass(TaskGaugesMBean.class.getName());
    Object gauges =
        Proxy.newProxyInstance(plugin, new Class<?>[] {bean}, (proxy, method, args) -> regions);
    Object registration =
        type.getMethod("ofTask", String.class, int.class, int.class, bean)
            .invoke(null, "twice", 1, 0, gauges);
    opened.push((AutoCloseable) registration);
    return opened.peek();
  }

  private static Long shown() throws JMException {
    return SERVER.isRegistered(name()) ? (Long) SERVER.getAttribute(name(), "Regions") : null;
  }

  private static ObjectName name() throws JMException {
    return new ObjectName("io.iotdbwal:type=task,connector=\"twice\",node=1,task=0");
  }

  /** Loads its own copy of this package, and leaves all else to the test's loader. */
  private ClassLoader plugin() {
    ClassLoader others =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith(Registration.class.getPackageName())) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        };
    URL classes = Registration.class.getProtectionDomain().getCodeSource().getLocation();
    URLClassLoader loader = new URLClassLoader(new URL[] {classes}, others);
    opened.push(loader);
    return loader;
  }
}
