package dev.ballast.it.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.replicaset.ReplicaSetModule;
import dev.ballast.testkit.Fault;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RestoreIT {
  /** More than a starting API server writes, so that its version stays behind the watch's. */
  private static final int LOST_WRITES = 150;

  @RegisterExtension final TestCluster cluster = new TestCluster();

  @Test
  void aRunningManagerNoticesThatVersionsHaveGoneBackAndListsEverythingAgain() {
    assumeFalse(cluster.local().isAttached());
    var probe = new Probe(Kinds.CONFIG_MAP, Kinds.POD);
    cluster.create(Manifest.of(Kinds.CONFIG_MAP.type(), "kept"));
    cluster.run(probe);
    Path backup = cluster.local().backUp();
    cluster.create(Manifest.of(Kinds.CONFIG_MAP.type(), "lost"));
    IntStream.range(0, LOST_WRITES)
        .forEach(n -> cluster.set(Kinds.CONFIG_MAP, "lost", "data.n", "" + n));
    cluster.delete(Kinds.CONFIG_MAP, "kept");
    awaitCached(probe, "lost");

    // A server that is still starting answers with errors, which may cause a list by themselves.
    Fault outage = cluster.network().outage();
    cluster.local().restore(backup, false);
    await().ignoreExceptions().until(() -> cluster.list(Kinds.CONFIG_MAP).size() == 1);
    outage.end();

    awaitCached(probe, "kept");
    cluster.create(Manifest.of(Kinds.CONFIG_MAP.type(), "new"));
    cluster.create(Manifest.pod("new", "app"));
    awaitCached(probe, "kept", "new");
    await().until(() -> probe.term().caches().of(Kinds.POD).all().stream().anyMatch(Pod::ready));
  }

  @Test
  void noPodIsMadeForOneThatTheRestoreHasBroughtBack() {
    assumeFalse(cluster.local().isAttached());
    cluster.run(new ReplicaSetModule());
    cluster.create(Manifest.replicaSet("web", 1));
    cluster.awaitRollout(Kinds.REPLICA_SET, "web");
    String first = cluster.list(Kinds.POD).getFirst().metadata().name();
    Path backup = cluster.local().backUp();
    Fault creates = cluster.network().refuse(500, it -> it.is("create", "pods"));
    cluster.delete(Kinds.POD, first);
    await().until(() -> creates.hits() > 0);

    Fault outage = cluster.network().outage();
    cluster.local().restore(backup, true);
    await().ignoreExceptions().until(() -> cluster.list(Kinds.POD).size() == 1);
    creates.end();
    // The server takes writes well before the pods are listed again.
    cluster.network().delay(Duration.ofSeconds(3), it -> it.is("list", "pods"));
    cluster.network().forget();
    outage.end();

    cluster.set(Kinds.REPLICA_SET, "web", "spec.minReadySeconds", 1);
    cluster.await(Kinds.REPLICA_SET, "web", it -> it.getStatus().getObservedGeneration() == 2);
    assertThat(cluster.network().writes()).noneMatch(it -> it.is("create", "pods"));
  }

  private static void awaitCached(Probe probe, String... names) {
    await()
        .untilAsserted(() ->
            assertThat(probe.term().caches().of(Kinds.CONFIG_MAP).all())
                .extracting(it -> it.getMetadata().getName())
                .containsExactlyInAnyOrder(names));
  }
}
