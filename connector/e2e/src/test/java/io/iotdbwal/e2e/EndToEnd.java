package io.iotdbwal.e2e;

import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives each test a {@link Scenario} of its own, on servers that start once. JUnit closes both. */
final class EndToEnd implements ParameterResolver {
  private static final Namespace NAMESPACE = Namespace.create(EndToEnd.class);
  private static final AtomicInteger COUNT = new AtomicInteger();

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Scenario.class;
  }

  @Override
  public Scenario resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Servers servers =
        context
            .getRoot()
            .getStore(NAMESPACE)
            .getOrComputeIfAbsent(Servers.class, key -> new Servers(), Servers.class);
    String test = context.getRequiredTestClass().getSimpleName();
    String name = test.replace("IT", "").toLowerCase(Locale.ROOT) + COUNT.incrementAndGet();
    Scenario scenario =
        new Scenario(servers, name, test + "#" + context.getRequiredTestMethod().getName());
    context.getStore(NAMESPACE).put(Scenario.class, scenario);
    return scenario;
  }
}
