package io.iotdbwal.testing;

import io.iotdbwal.io.Disk;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/** The real disk, with some calls taken over. */
public final class Disks {
  private Disks() {}

  /** Gives an answer of its own, or null to let the real disk do the call. */
  public interface Interceptor {
    Object before(String method, Object[] arguments) throws IOException;
  }

  public static Disk answering(String method, Object answer) {
    return intercepted((name, arguments) -> name.equals(method) ? answer : null);
  }

  public static Disk intercepted(Interceptor interceptor) {
    return (Disk)
        Proxy.newProxyInstance(
            Disk.class.getClassLoader(),
            new Class<?>[] {Disk.class},
            (proxy, method, arguments) -> {
              Object answer = interceptor.before(method.getName(), arguments);
              try {
                return answer != null ? answer : method.invoke(Disk.LOCAL, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
