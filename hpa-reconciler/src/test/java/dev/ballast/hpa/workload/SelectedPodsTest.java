package dev.ballast.hpa.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.Scale;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.object.Selector;
import dev.ballast.hpa.Fixtures;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectedPodsTest {
  /** The cached objects, each with its controller. Every owner's UID is its name. */
  private static final Map<String, String> CONTROLLERS =
      Map.of(
          "web",
          "",
          "web-old",
          "Deployment/web",
          "web-new",
          "Deployment/web",
          "backend",
          "",
          "backend-1",
          "Deployment/backend",
          "canary-1",
          "Rollout/canary",
          "legacy-1",
          "DeploymentConfig/legacy");

  private final Cache<Object> cache = mock();
  private SelectedPods pods;

  @BeforeEach
  void wire() {
    Caches caches = mock();
    when(caches.<Object>of(any())).thenReturn(cache);
    when(cache.get(any()))
        .thenAnswer(call -> {
          String name = call.<Key>getArgument(0).name();
          return Optional.ofNullable(CONTROLLERS.get(name)).map(owner -> metadata(name, owner));
        });
    pods = new SelectedPods(caches);
  }

  @ParameterizedTest
  @CsvSource({
    "Deployment/web,          ReplicaSet/web-new ReplicaSet/backend-1, Deployment/backend",
    "Deployment/web,          ReplicaSet/web-new Job/migrate,          Job/migrate",
    "Deployment/web,          ReplicaSet/web-new ReplicaSet/canary-1,  Rollout/canary",
    "StatefulSet/db,          StatefulSet/db ReplicaSet/web-new,       Deployment/web",
    "Rollout/canary,          ReplicaSet/canary-1 ReplicaSet/web-new,  Deployment/web",
    "Deployment/web,          ReplicaSet/web-new ReplicaSet/web-old,   ''",
    "Deployment/web,          ReplicaSet/not-cached-yet,               ''",
    "ReplicaSet/web-new,      ReplicaSet/web-new,                      ''",
    "DeploymentConfig/legacy, ReplicationController/legacy-1,          ''",
    "Database/db,             StatefulSet/db-shard,                    ''",
    "Facade/front,            ReplicaSet/web-new,                      ''"
  })
  void onlyAWorkloadThatIsSurelyAnotherIsNamed(String target, String controllers, String named) {
    Owner subject = owner(target);
    var type =
        new ResourceType(
            "apps", "v1", subject.kind(), subject.kind().toLowerCase(Locale.ROOT) + "s", true);
    var scale = new Scale(metadata(subject.name(), ""), 2, 2, "app=web");
    List<Pod> selected = Stream.of(controllers.split(" ")).map(SelectedPodsTest::pod).toList();

    assertThat(String.join(" ", pods.otherWorkloads(Target.of(type, scale), selected)))
        .isEqualTo(named);
  }

  @Test
  void finishedPodsAreLeftOutButThoseThatMayStillRunAreNot() {
    when(cache.matching(any(), any()))
        .thenReturn(
            Stream.of("ready", "succeeded", "failed", "pending")
                .<Object>map(it -> Fixtures.pod(it, it))
                .toList());

    assertThat(pods.of(new Key("shop", "web"), Selector.EVERYTHING))
        .extracting(it -> it.metadata().name())
        .containsExactly("pending", "ready");
  }

  private static Pod pod(String controller) {
    var requests = new Pod.Requests(Map.of(), List.of());
    return new Pod(
        metadata("pod", controller),
        "node",
        Pod.Phase.RUNNING,
        null,
        true,
        null,
        0,
        0,
        0,
        requests,
        null,
        null);
  }

  private static Metadata metadata(String name, String controller) {
    List<Owner> owners = controller.isEmpty() ? List.of() : List.of(owner(controller));
    return new Metadata(
        new Key("shop", name), name, "1", 1, Map.of(), owners, List.of(), Fixtures.NOW, null);
  }

  private static Owner owner(String reference) {
    List<String> parts = List.of(reference.split("/"));
    return new Owner("apps/v1", parts.get(0), parts.get(1), parts.get(1), true, true);
  }
}
