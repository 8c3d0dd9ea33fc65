package dev.ballast.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.cluster.ClusterException;
import dev.ballast.cluster.User;
import dev.ballast.cluster.Waiting;
import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.HostSettings;
import dev.ballast.runtime.HostedController;
import dev.ballast.runtime.ServiceRegistry;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.write.Fence;
import dev.ballast.runtime.write.TermEndedException;
import dev.ballast.runtime.write.Write;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The controllers of some modules, run in this process on the real runtime.
 *
 * <p>They run as in production, as {@code system:kube-controller-manager} with a service account
 * each, and watch only the namespaces that the test has when they start. Settings take effect at
 * the next start.
 */
public final class Controllers {
  private record Running(
      Connection connection, ControllerHost host, PrometheusRegistry metrics, AtomicBoolean dead) {
    void kill() {
      dead.set(true);
      connection.close();
      host.close();
    }
  }

  private static final Duration GRACE = Duration.ofSeconds(5);

  private final SharedCluster cluster;
  private final Network network;
  private final List<ControllerModule> modules;
  private final Map<String, String> flags = new HashMap<>();
  private final Supplier<List<String>> namespaces;
  private Set<String> only = Set.of();
  private Set<String> alsoWatched = Set.of();
  private InstantSource clock;
  private Consumer<Write> onWrite = _ -> {};
  private @Nullable Running running;
  private @Nullable Running standby;

  Controllers(
      SharedCluster cluster,
      Network network,
      TestClock clock,
      Supplier<List<String>> namespaces,
      List<ControllerModule> modules) {
    this.cluster = cluster;
    this.network = network;
    this.clock = clock.clock;
    this.namespaces = namespaces;
    this.modules = modules;
  }

  /** Runs only the controllers with these names or aliases. */
  public Controllers only(String... names) {
    for (String name : names) {
      require(declared().flatMap(Controllers::namesOf), name, "controller");
    }
    only = Set.of(names);
    return this;
  }

  /** Sets a flag, named without its dashes. */
  public Controllers flag(String name, String value) {
    require(declared().flatMap(c -> c.flags().stream()).map(Flag::name), name, "flag");
    flags.put(name, value);
    return this;
  }

  /** Makes them watch these namespaces too, such as {@code kube-system}. */
  public Controllers watching(String... namespaces) {
    alsoWatched = Set.of(namespaces);
    return this;
  }

  /**
   * Gives the controllers another clock than {@link TestCluster#clock}. Moving it wakes nothing.
   */
  public Controllers clock(InstantSource clock) {
    this.clock = clock instanceof TestClock own ? own.clock : clock;
    return this;
  }

  /** Starts them, and returns when each has full caches or waits for a kind. */
  public Controllers start() {
    ControllerHost host = launch().running().host();
    try {
      Waiting.until(
          "the controllers are ready",
          TestCluster.PATIENCE,
          () -> host.controllers().stream().allMatch(hosted -> hosted.state().isReady()));
    } catch (ClusterException e) {
      throw new AssertionError(e.getMessage() + ": " + states(), e);
    }
    return this;
  }

  /** Starts them and returns at once, for when a fault keeps them from getting ready. */
  public Controllers launch() {
    if (running != null) {
      throw new IllegalStateException("these controllers are running already");
    }
    modules.forEach(cluster::install);
    selected().forEach(new Roles(cluster.local.api())::grant);
    lead();
    return this;
  }

  /** Starts them without installing their CRDs and roles again. */
  void lead() {
    running = open();
    running.host().leadAlone();
  }

  /** Starts a second copy, which fills its caches and waits. */
  void standBy() {
    standby = open();
  }

  /** Crashes the leader. The standby takes over, with the caches that it has. */
  void failOver() {
    crash();
    running = standby;
    standby = null;
    host().lead(Fence.OPEN, Optional.empty());
  }

  ControllerHost host() {
    return running().host();
  }

  void onWrite(Consumer<Write> observer) {
    onWrite = observer;
  }

  List<Controller<?>> selected() {
    return declared().filter(c -> only.isEmpty() || namesOf(c).anyMatch(only::contains)).toList();
  }

  private Running open() {

    var connection =
        Connection.open(Connection.Options.of(network.kubeconfig(User.CONTROLLER_MANAGER)));
    var settings =
        new HostSettings(
            true,
            Roles.ACCOUNTS,
            Stream.concat(namespaces.get().stream(), alsoWatched.stream()).toList(),
            0,
            0);
    var metrics = new PrometheusRegistry();
    var host = new ControllerHost(connection, settings, metrics, clock);
    var dead = new AtomicBoolean();
    host.intercept(write -> {
      if (dead.get()) {
        throw new TermEndedException();
      }
      onWrite.accept(write);
      return Optional.empty();
    });
    ServiceRegistry services = ServiceRegistry.inMemory();
    for (Controller<?> controller : selected()) {
      host.add(controller, !only.isEmpty(), new Given(), services).start();
    }
    return new Running(connection, host, metrics, dead);
  }

  /** Stops them cleanly, as SIGTERM does. */
  public void stop() {
    running().host().resign(GRACE);
    crash();
  }

  /** Stops them as {@code kill -9} does: nothing more is written, and their memory is gone. */
  public void crash() {
    Running last = running();
    running = null;
    last.kill();
  }

  /** Crashes them if they run, and starts them again. */
  public Controllers restart() {
    close();
    return start();
  }

  /** What each controller is doing, by its name. */
  public Map<String, String> states() {
    return running().host().controllers().stream()
        .collect(Collectors.toMap(c -> c.declaration().name(), Controllers::describe));
  }

  private static String describe(HostedController hosted) {
    var state = hosted.state();
    return (state.phase() + " " + state.detail()).strip();
  }

  /** Their metrics, in Prometheus' text format. */
  public String metrics() {
    var text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, running().metrics().scrape());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString(UTF_8);
  }

  private final class Given implements Flags {
    @Override
    public <T> T get(Flag<T> flag) {
      return flag.parser().apply(flags.getOrDefault(flag.name(), flag.fallback()));
    }

    @Override
    public boolean isGiven(Flag<?> flag) {
      return flags.containsKey(flag.name());
    }
  }

  private Stream<Controller<?>> declared() {
    return modules.stream().flatMap(module -> module.controllers().stream());
  }

  private static Stream<String> namesOf(Controller<?> controller) {
    return Stream.concat(Stream.of(controller.name()), controller.aliases().stream());
  }

  private static void require(Stream<String> names, String name, String what) {
    List<String> known = names.distinct().toList();
    if (!known.contains(name)) {
      throw new IllegalArgumentException("no " + what + " is named " + name + ", only " + known);
    }
  }

  private Running running() {
    if (running == null) {
      throw new IllegalStateException("these controllers are not running");
    }
    return running;
  }

  void close() {
    if (standby != null) {
      standby.kill();
      standby = null;
    }
    if (running != null) {
      crash();
    }
  }
}
