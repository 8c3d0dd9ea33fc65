package dev.ballast.it.sweep;

import dev.ballast.api.ControllerModule;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.it.BuiltIn;
import dev.ballast.testkit.Controllers;
import dev.ballast.testkit.Sweep;
import dev.ballast.testkit.TestCluster;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The main story of some built-in controllers. */
record Story(
    String name,
    List<String> controllers,
    BiConsumer<TestCluster, Controllers> setUp,
    UnaryOperator<Sweep> plot) {

  static List<Story> all() {
    return Stream.of(
            WorkloadStories.all(),
            BatchStories.all(),
            HousekeepingStories.all(),
            NetworkStories.all(),
            NodeStories.all(),
            StorageStories.all(),
            PolicyStories.all())
        .flatMap(List::stream)
        .toList();
  }

  /** Controllers are named without their {@code -controller}. */
  static Story of(String name, String... controllers) {
    return new Story(
        name,
        Stream.of(controllers).map(it -> it + "-controller").toList(),
        (_, _) -> {},
        it -> it);
  }

  Story given(BiConsumer<TestCluster, Controllers> setUp) {
    return new Story(name, controllers, setUp, plot);
  }

  Story tells(UnaryOperator<Sweep> plot) {
    return new Story(name, controllers, setUp, plot);
  }

  Sweep on(TestCluster cluster) {
    ControllerModule[] modules =
        BuiltIn.MODULES.stream()
            .filter(module ->
                module.controllers().stream().anyMatch(it -> controllers.contains(it.name())))
            .toArray(ControllerModule[]::new);
    return plot.apply(
        cluster.sweep(run -> {
          Controllers chosen = run.controllers(modules).only(controllers.toArray(String[]::new));
          setUp.accept(run, chosen);
          return chosen;
        }));
  }

  static List<Pod> activePods(TestCluster run) {
    return run.list(Kinds.POD).stream().filter(Pod::isActive).toList();
  }

  static Json json(TestCluster run, Kind<?> kind, String name) {
    return run.get(Kind.json(kind.type()), name);
  }

  @Override
  public String toString() {
    return name;
  }
}
