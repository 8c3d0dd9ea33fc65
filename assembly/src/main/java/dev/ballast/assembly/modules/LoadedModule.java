package dev.ballast.assembly.modules;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.runtime.ServiceRegistry;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.slf4j.LoggerFactory;

/**
 * A started bundle, and what its entry point declares.
 *
 * @param bundle the bundle
 * @param entry the instance of its {@code Ballast-Module} class
 * @param controllers what {@code entry} declared when it was loaded
 * @param builtIn whether it came with the binary
 */
public record LoadedModule(
    Bundle bundle, ControllerModule entry, List<Controller<?>> controllers, boolean builtIn) {
  /** The bundle's symbolic name. */
  public String name() {
    return bundle.getSymbolicName();
  }

  /** The bundle's version. */
  public String version() {
    return bundle.getVersion().toString();
  }

  /** A list from the module's entry point. If that fails, it is logged, and stops nothing else. */
  public <T> List<T> ask(Function<ControllerModule, List<T>> question) {
    try {
      return List.copyOf(question.apply(entry));
    } catch (RuntimeException | LinkageError e) {
      LoggerFactory.getLogger(LoadedModule.class)
          .error("{} cannot describe itself: {}", this, e.toString());
      return List.of();
    }
  }

  /** The OSGi registry, as this bundle sees it. */
  public ServiceRegistry services() {
    return new BundleServices(bundle.getBundleContext());
  }

  List<String> controllerNames() {
    return controllers.stream()
        .flatMap(it -> Stream.concat(Stream.of(it.name()), it.aliases().stream()))
        .toList();
  }

  Optional<String> nameSharedWith(LoadedModule other) {
    return controllerNames().stream().filter(other.controllerNames()::contains).findFirst();
  }

  @Override
  public String toString() {
    return name() + " " + version();
  }
}
