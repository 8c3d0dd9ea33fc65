package dev.ballast.it.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.client.Deletion;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.time.Duration;
import java.util.List;

/** What is deleted because something else has gone. */
final class HousekeepingStories {
  private static final Kind<Metadata> MAPS = Kind.metadataOnly(Kinds.CONFIG_MAP.type());

  private HousekeepingStories() {}

  static List<Story> all() {
    return List.of(garbage(), namespace(), homelessPod());
  }

  private static Story garbage() {
    return Story.of("garbage", "garbage-collector")
        .given((run, _) -> {
          map(run, "leaf", map(run, "middle", map(run, "foreground")));
          map(run, "orphan", map(run, "orphaning"));
        })
        .tells(sweep ->
            sweep
                .step(run -> delete(run, "foreground", Deletion.Propagation.FOREGROUND))
                .step(run -> delete(run, "orphaning", Deletion.Propagation.ORPHAN))
                .invariant(run -> {
                  List<String> names = run.list(MAPS).stream().map(Metadata::name).toList();
                  assertThat(names).contains("orphan");
                  assertThat(names.contains("foreground") || !names.contains("leaf"))
                      .as("a foreground owner outlives its dependents")
                      .isTrue();
                })
                .atTheEnd(run ->
                    assertThat(run.list(MAPS))
                        .singleElement()
                        .matches(it -> it.owners().isEmpty())));
  }

  private static Story namespace() {
    return Story.of("namespace", "namespace")
        .given((run, _) -> {
          run.create(Manifest.pod("web", "web"));
          map(run, "settings");
        })
        .tells(sweep ->
            sweep
                .step(run -> run.delete(Kinds.NAMESPACE, run.namespace()))
                .invariant(run ->
                    assertThat(!run.list(MAPS).isEmpty() || run.list(Kinds.POD).isEmpty())
                        .as("pods go first")
                        .isTrue())
                .atTheEnd(run -> assertThat(run.find(Kinds.NAMESPACE, run.namespace())).isEmpty()));
  }

  private static Story homelessPod() {
    return Story.of("homeless-pod", "pod-garbage-collector")
        .given((run, _) -> {
          run.create(Manifest.pod("home", "web"));
          run.create(
              Manifest.pod("homeless", "web")
                  .with("spec.nodeName", "gone")
                  .with("metadata.finalizers", List.of("example.com/hold")));
        })
        .tells(sweep ->
            sweep
                .settlingFor(Duration.ofSeconds(90))
                .invariant(run -> assertThat(run.get(Kinds.POD, "home").isActive()).isTrue())
                .atTheEnd(run ->
                    assertThat(run.get(Kinds.POD, "homeless").metadata().isDeleting()).isTrue()));
  }

  private static Owner map(TestCluster run, String name, Owner... owners) {
    Json map =
        run.create(
            Manifest.of(MAPS.type(), name).with("metadata.ownerReferences", List.of(owners)));
    return Owner.controller(MAPS.type(), Metadata.of(map));
  }

  private static void delete(TestCluster run, String name, Deletion.Propagation how) {
    run.writer().delete(MAPS.type(), run.get(MAPS, name), Deletion.of(how));
  }
}
