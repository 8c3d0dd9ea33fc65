package dev.ballast.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What every run of a {@link Sweep} does and checks. */
final class Story {
  final Function<TestCluster, Controllers> setUp;
  final List<Consumer<TestCluster>> steps = new ArrayList<>();
  final List<Pattern> ignored = new ArrayList<>();
  Consumer<TestCluster> invariant = _ -> {};
  Consumer<TestCluster> ending = _ -> {};
  @Nullable Consumer<TestCluster> tick;
  Duration calm = Duration.ofSeconds(10);

  Story(Function<TestCluster, Controllers> setUp) {
    this.setUp = setUp;
  }
}
