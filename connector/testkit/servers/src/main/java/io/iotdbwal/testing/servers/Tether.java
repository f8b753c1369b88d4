package io.iotdbwal.testing.servers;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;

/**
 * Runs a main class until standard input ends. The sandbox holds the other end of that pipe, so the
 * process dies with it even after {@code kill -9}, when no shutdown hook runs.
 *
 * <p>This one class file is copied onto each server's class path: it may use the JDK alone.
 */
public final class Tether {
  private Tether() {}

  /** Takes the main class's name, then its arguments. */
  public static void main(String[] args) throws ReflectiveOperationException {
    Thread watcher = new Thread(Tether::haltAtEndOfInput, "sandbox-tether");
    watcher.setDaemon(true);
    watcher.start();
    try {
      Class.forName(args[0])
          .getMethod("main", String[].class)
          .invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
    } catch (InvocationTargetException e) {
      // Threads that the server has started would keep a failed process alive.
      e.printStackTrace(System.err);
      Runtime.getRuntime().halt(1);
    }
  }

  private static void haltAtEndOfInput() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      System.err.println("Lost the sandbox: " + e);
    }
    Runtime.getRuntime().halt(1);
  }
}
