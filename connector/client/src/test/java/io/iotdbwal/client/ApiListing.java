package io.iotdbwal.client;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Lists a public API, one declaration a line. It needs only the JDK, so that it runs as a source
 * file against a release's jar.
 */
final class ApiListing {
  private static final String CLASS = ".class";

  private ApiListing() {}

  /** Prints the API of a jar, which must be on the class path too. */
  public static void main(String[] args) throws IOException, ClassNotFoundException {
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(args[0]))) {
      of(jar.getPath("/")).forEach(System.out::println);
    }
  }

  /** The API of the classes under a root of the class path. */
  static SortedSet<String> of(Path root) throws IOException, ClassNotFoundException {
    SortedSet<String> lines = new TreeSet<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.toList()) {
        String name = root.relativize(file).toString().replace('/', '.');
        if (name.endsWith(CLASS) && !name.endsWith("-info" + CLASS)) {
          lines.addAll(of(Class.forName(name.substring(0, name.length() - CLASS.length()))));
        }
      }
    }
    return lines;
  }

  private static SortedSet<String> of(Class<?> type) {
    SortedSet<String> lines = new TreeSet<>();
    for (Class<?> outer = type; outer != null; outer = outer.getEnclosingClass()) {
      if (!isVisible(outer.getModifiers())) {
        return lines;
      }
    }
    lines.add(type.toGenericString());
    if (type.getGenericSuperclass() != null) {
      lines.add(type.getName() + " extends " + type.getGenericSuperclass().getTypeName());
    }
    for (Type each : type.getGenericInterfaces()) {
      lines.add(type.getName() + " implements " + each.getTypeName());
    }
    if (type.isRecord()) {
      // Swapping two components of one type changes no signature.
      Stream<String> names =
          Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName);
      lines.add(type.getName() + " has the components " + names.toList());
    }
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (isVisible(constructor.getModifiers())) {
        lines.add(constructor.toGenericString());
      }
    }
    for (Method method : type.getDeclaredMethods()) {
      if (isVisible(method.getModifiers()) && !method.isSynthetic()) {
        lines.add(method.toGenericString());
      }
    }
    for (Field field : type.getDeclaredFields()) {
      if (isVisible(field.getModifiers())) {
        lines.add(field.toGenericString());
      }
    }
    return lines;
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }
}
