package dev.ballast.assembly.manager;

import static dev.ballast.assembly.modules.ModuleJars.named;
import static dev.ballast.assembly.modules.ModuleJars.settle;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.HotSpotDiagnosticMXBean.ThreadDumpFormat;
import dev.ballast.api.object.Kinds;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.modules.Bundles;
import dev.ballast.assembly.modules.ModuleFolder;
import dev.ballast.assembly.modules.Modules;
import dev.ballast.cluster.User;
import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Modules come and go in a host that is connected to a real API server. */
class ReloadIT {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  @TempDir Path folder;

  private final PrometheusRegistry registry = new PrometheusRegistry();
  private ControllerHost host;
  private Modules modules;
  private Path jar;

  @BeforeEach
  void start() {
    var flags = new GivenFlags(Map.of("watch-namespaces", List.of(cluster.namespace())));
    var connection =
        Connection.open(Connection.Options.of(cluster.network().kubeconfig(User.AUDITED_ADMIN)));
    var bundles = new Bundles();
    host =
        new ControllerHost(
            connection, ManagerFlags.host(flags, ""), registry, InstantSource.system());
    cluster.afterwards(bundles::close);
    cluster.afterwards(connection::close);
    cluster.afterwards(host::close);
    modules = new Modules(bundles, List.of(), Optional.of(new ModuleFolder(folder)));
    modules.run(new RunningControllers(host, flags, modules));
    jar = folder.resolve("greeter.jar");
    cluster.create(Manifest.of(Kinds.CONFIG_MAP.type(), "wanted"));
  }

  private void awaitGreeting(String greeting) {
    cluster.await(
        Kinds.CONFIG_MAP, "wanted", map -> greeting.equals(map.getDataMap().get("greeter")));
  }

  @Test
  void anUpgradeThatFailsToWireLeavesTheOldVersionWorking() throws IOException {
    host.leadAlone();
    named("greeter").greeting("old").saveAs(jar);
    settle(modules);
    awaitGreeting("old");

    named("greeter").greeting("new").fault("wiring").saveAs(jar);
    settle(modules);

    assertThat(modules.refused().get(jar)).contains("no database");
    cluster.set(Kinds.CONFIG_MAP, "wanted", "data.greeter", "spoilt");
    awaitGreeting("old");
  }

  @Test
  void aModuleThatFailsOnlyOnceBallastLeadsIsReportedAndRemoved() throws IOException {
    named("greeter").fault("wiring").saveAs(jar);
    settle(modules);
    host.leadAlone();
    modules.poll();

    assertThat(modules.refused().get(jar)).contains("no database");
    assertThat(host.controllers()).isEmpty();
  }

  @Test
  void removingAJarNamesWhatItsFinalizerStillHoldsAndAnUpgradeDoesNot() throws IOException {
    host.leadAlone();
    named("greeter").greeting("old").fault("finalizes").saveAs(jar);
    settle(modules);
    awaitGreeting("old");
    var log = new ByteArrayOutputStream();
    PrintStream original = System.err;
    cluster.afterwards(() -> System.setErr(original));
    System.setErr(new PrintStream(log, true, UTF_8));

    named("greeter").greeting("new").fault("finalizes").saveAs(jar);
    settle(modules);
    awaitGreeting("new");
    assertThat(log.toString(UTF_8)).doesNotContain("finalizer");

    Files.delete(jar);
    settle(modules);
    assertThat(log.toString(UTF_8))
        .contains("example.com/greeted is still on 1 configmaps: " + cluster.key("wanted"));
  }

  @Test
  void twoHundredReloadsListOnceAndLeaveNothingBehind() throws IOException {
    host.leadAlone();
    long threadsBefore = threadsInBallast();
    List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    for (int reload = 0; reload <= 200; reload++) {
      named("greeter").greeting("v" + reload).saveAs(jar);
      settle(modules);
      loaders.add(
          new WeakReference<>(modules.all().getFirst().entry().getClass().getClassLoader()));
      if (reload % 20 == 0) {
        awaitGreeting("v" + reload);
      }
    }
    assertThat(series()).anyMatch(line -> line.contains("greeter"));
    assertThat(cluster.network().requests())
        .filteredOn(it -> it.is("list", "configmaps"))
        .hasSize(1);

    Files.delete(jar);
    settle(modules);

    assertThat(host.controllers()).isEmpty();
    await()
        .untilAsserted(() -> {
          System.gc();
          assertThat(loaders.stream().filter(loader -> !loader.refersTo(null)).count()).isZero();
          assertThat(series())
              .noneMatch(line -> line.contains("greeter") || line.startsWith("ballast_watch_age"));
          assertThat(threadsInBallast()).isLessThanOrEqualTo(threadsBefore);
        });
  }

  private List<String> series() {
    return registry.scrape().stream()
        .flatMap(metric ->
            metric.getDataPoints().stream()
                .map(point -> metric.getMetadata().getName() + point.getLabels()))
        .toList();
  }

  /** Only a thread dump shows virtual threads. The host's own ticker may or may not have begun. */
  private long threadsInBallast() throws IOException {
    Path dump = folder.resolve("threads.txt");
    Files.deleteIfExists(dump);
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .dumpThreads(dump.toString(), ThreadDumpFormat.TEXT_PLAIN);
    return List.of(Files.readString(dump).split("\n\n", -1)).stream()
        .filter(stack ->
            stack.matches("(?s).*(dev\\.ballast\\.runtime|\"module-).*")
                && !stack.contains("\"ticker\""))
        .count();
  }
}
