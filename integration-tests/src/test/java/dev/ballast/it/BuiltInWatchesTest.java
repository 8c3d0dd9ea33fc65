package dev.ballast.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.ControllerModule;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Selector;
import dev.ballast.apps.AppsModule;
import dev.ballast.batch.BatchModule;
import dev.ballast.deployment.DeploymentModule;
import dev.ballast.deploymentconfig.DeploymentConfigModule;
import dev.ballast.disruption.DisruptionModule;
import dev.ballast.housekeeping.HousekeepingModule;
import dev.ballast.hpa.HpaModule;
import dev.ballast.network.NetworkModule;
import dev.ballast.node.NodeModule;
import dev.ballast.policy.PolicyModule;
import dev.ballast.replicaset.ReplicaSetModule;
import dev.ballast.runtime.wire.Format;
import dev.ballast.storage.StorageModule;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the built-in controllers cache when all of them are on. */
class BuiltInWatchesTest {
  private static Stream<Kind<?>> watched(Kind<?> of) {
    return Stream.<ControllerModule>of(
            new AppsModule(),
            new BatchModule(),
            new DeploymentModule(),
            new DeploymentConfigModule(),
            new DisruptionModule(),
            new HousekeepingModule(),
            new HpaModule(),
            new NetworkModule(),
            new NodeModule(),
            new PolicyModule(),
            new ReplicaSetModule(),
            new StorageModule())
        .flatMap(module -> module.controllers().stream())
        .flatMap(controller -> controller.watched().stream())
        .filter(kind -> kind.type().equals(of.type()));
  }

  @Test
  void podsAndNodesNeedOneWatchEach() {
    assertThat(Stream.concat(watched(Kinds.POD), watched(Kinds.NODE)))
        .isNotEmpty()
        .allSatisfy(kind -> {
          assertThat(kind.selector()).isEqualTo(Selector.EVERYTHING);
          assertThat(Format.of(kind.form())).isNotEqualTo(Format.JSON);
        });
  }

  @Test
  void onlySecretsOfOneTypeAndConfigMapsOfOneNameAreCachedWithTheirData() {
    assertThat(watched(Kinds.SECRET).filter(BuiltInWatchesTest::holdsData))
        .isNotEmpty()
        .allMatch(kind -> kind.fieldSelector().containsKey("type"));
    assertThat(watched(Kinds.CONFIG_MAP).filter(BuiltInWatchesTest::holdsData))
        .isNotEmpty()
        .allMatch(kind -> kind.fieldSelector().containsKey("metadata.name"));
  }

  private static boolean holdsData(Kind<?> kind) {
    return Format.of(kind.form()) != Format.METADATA;
  }
}
