package dev.ballast.it.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.cluster.User;
import dev.ballast.runtime.HostedController.Phase;
import dev.ballast.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MonitoringIT {
  private static final Pattern METRIC =
      Pattern.compile(
          "\\b(ballast|workqueue|rest_client|process|leader_election|kubernetes|go|node|job|cronjob"
              + "|taint|endpoint|attach|storage)_[a-z_]+");

  private static final Pattern LITERAL = Pattern.compile("\"([a-z_]+)\"");

  @RegisterExtension final TestCluster cluster = new TestCluster();

  @Test
  void theClusterDecidesWhoMayReadMetricsButAnyoneMayReadHealth() throws Exception {
    Instance ballast = running();

    assertThat(ballast.read("/healthz?verbose", User.NOBODY))
        .contains("[+]leaderElection ok", "[+]deployment-controller ok");
    assertThat(ballast.read("/metrics", User.NOBODY)).startsWith("403 ");
    assertThat(ballast.read("/metrics", User.ADMIN))
        .contains(
            "workqueue_depth{name=\"deployment\"}",
            "process_resident_memory_bytes ",
            "version=\"1.2.3\"");
    await()
        .until(() -> ballast.read("/metrics", User.ADMIN).contains("\nballast_stock_lease_held 0"));
  }

  @Test
  void theAlertsTheDashboardAndTheManualNameOnlyMetricsThatExist() throws Exception {
    Set<String> literals = literalsInTheProduct();

    for (String file :
        List.of(
            "deploy/monitoring/alerts.yaml",
            "deploy/monitoring/dashboard.json",
            "docs/monitoring.md")) {
      List<String> named =
          METRIC
              .matcher(Files.readString(Path.of("..", file)))
              .results()
              .map(MatchResult::group)
              .map(MonitoringIT::family)
              .toList();
      assertThat(named).as(file).isNotEmpty().allMatch(name -> isSpeltBy(literals, name));
    }
  }

  /** A labelled metric shows in no scrape until its first event, so this reads the sources. */
  private static Set<String> literalsInTheProduct() throws IOException {
    Set<String> literals = new HashSet<>(Set.of(""));
    try (Stream<Path> tree = Files.walk(Path.of(".."))) {
      for (Path file :
          tree.filter(it -> it.toString().matches(".*/src/main/java/.*java")).toList()) {
        LITERAL
            .matcher(Files.readString(file))
            .results()
            .forEach(it -> literals.add(family(it.group(1))));
      }
    }
    return literals;
  }

  /** A name may be written as a subsystem and the rest. */
  private static boolean isSpeltBy(Set<String> literals, String name) {
    return IntStream.range(0, name.length())
        .anyMatch(at ->
            literals.contains(name.substring(0, at)) && literals.contains(name.substring(at)));
  }

  private Instance running() {
    Instance ballast = Instance.elected(cluster, Duration.ofMinutes(1));
    await().until(() -> ballast.isAll(Phase.RUNNING));
    return ballast;
  }

  private static String family(String series) {
    return series.replaceFirst("_(total|bucket|info)$", "");
  }
}
