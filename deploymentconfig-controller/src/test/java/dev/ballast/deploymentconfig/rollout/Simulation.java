package dev.ballast.deploymentconfig.rollout;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;
import static org.mockito.Mockito.withSettings;

import dev.ballast.api.Events;
import dev.ballast.api.client.Patch;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import dev.ballast.deploymentconfig.model.Condition;
import dev.ballast.deploymentconfig.model.Config;
import dev.ballast.deploymentconfig.model.History;
import dev.ballast.deploymentconfig.model.Names;
import dev.ballast.deploymentconfig.model.Samples;
import io.kubernetes.client.proto.V1.ReplicationController;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs the plan's steps on revisions in memory. A test decides what the pods and hooks do. */
public final class Simulation {
  final Map<String, HookState> hooks = new HashMap<>();
  final List<String> log = new ArrayList<>();
  Instant now = Instant.parse("2030-01-01T00:00:00Z");
  Instant leadingSince = now;

  private final Map<String, ReplicationController.Builder> revisions = new TreeMap<>();
  private final Map<String, Integer> alive = new HashMap<>();
  private final Map<String, Integer> ready = new HashMap<>();
  private final Deployer deployer;
  private Json config;

  Simulation(String spec) {
    config = Samples.config(spec);
    Writer writer =
        mock(
            Writer.class,
            withSettings()
                .stubOnly()
                .defaultAnswer(call ->
                    switch (call.getMethod().getName()) {
                      case "create" -> create(call.getArgument(1));
                      case "patch" -> patch(call.getArgument(1), call.getArgument(2));
                      case "delete" ->
                          revisions.remove(call.<Metadata>getArgument(1).name()) != null;
                      case "updateStatus" -> call.getArgument(2);
                      default -> mock(Writer.class);
                    }));
    HookPods pods = mock(HookPods.class);
    when(pods.launch(any()))
        .then(call -> {
          Step.Launch launch = call.getArgument(0);
          log.add(launch.hook().podName(launch.revision().name()));
          return Optional.of("uid");
        });
    deployer = new Deployer(pods, writer, mock(Events.class, withSettings().stubOnly()));
  }

  /** One that has rolled out its first version. */
  public static Simulation running(String spec) {
    var simulation = new Simulation(spec).run(true);
    simulation.log.clear();
    return simulation;
  }

  Simulation change(String fields) {
    config =
        Samples.with(config, fields)
            .with(List.of("metadata", "generation"), Metadata.of(config).generation() + 1);
    return this;
  }

  Simulation image(String image) {
    return change("template.spec.containers: [{name: app, image: '" + image + "'}]");
  }

  Simulation annotate(String revision, String name, String value) {
    revisions.get(revision).getMetadataBuilder().putAnnotations(name, value);
    return this;
  }

  void forget(String revision, String... annotations) {
    List.of(annotations).forEach(revisions.get(revision).getMetadataBuilder()::removeAnnotations);
  }

  /** Takes one step; false if it has to wait. */
  boolean step() {
    Situation situation = situation();
    Step step = Plan.next(situation);
    config = deployer.take(step, situation).json();
    if (step instanceof Step.Wait) {
      config = Status.of(situation, true);
    }
    return !(step instanceof Step.Wait);
  }

  /** Lets a minute pass, in which pods appear and go at once. New ones are ready if healthy. */
  Simulation run(boolean healthy) {
    for (int i = 0; i < 60; i++) {
      if (!step()) {
        now = now.plusSeconds(2);
      }
      String latest = Config.of(config).latestName();
      revisions.forEach((name, it) -> {
        int size = it.getSpec().getReplicas();
        pods(name, size, healthy || !name.equals(latest) ? size : 0);
      });
    }
    return this;
  }

  Simulation after(int seconds) {
    now = now.plusSeconds(seconds);
    return this;
  }

  void pods(String revision, int count, int readyCount) {
    alive.put(revision, count);
    ready.put(revision, readyCount);
  }

  public Situation situation() {
    History history =
        History.of(revisions.values().stream().map(it -> it.build()).toList(), this::podsOf, now);
    Config current = Config.of(config);
    return new Situation(
        current,
        history,
        current.replicas(),
        (revision, hook) ->
            revision.annotation(Names.HOOK_POD).isEmpty()
                ? new HookState.Due()
                : hooks.getOrDefault(hook.podName(revision.name()), new HookState.Succeeded()),
        now,
        leadingSince);
  }

  /** Such as "1 Complete 0, 2 Running 4". */
  String state() {
    return situation().history().all().stream()
        .map(it -> it.version() + " " + it.phase() + " " + it.replicas())
        .collect(Collectors.joining(", "));
  }

  Json status() {
    return config.at("status");
  }

  String condition(String type) {
    Json condition = Condition.find(status(), type);
    return (condition.at("status").text() + " " + condition.at("reason").text()).strip();
  }

  private List<Pod> podsOf(Metadata revision) {
    return IntStream.range(0, alive.getOrDefault(revision.name(), 0))
        .mapToObj(i ->
            new Pod(
                revision,
                "",
                Pod.Phase.RUNNING,
                null,
                i < ready.get(revision.name()),
                Instant.EPOCH,
                0,
                0,
                0,
                null,
                null,
                null))
        .toList();
  }

  private Json create(Json json) {
    var revision = ReplicationController.newBuilder();
    String name = json.at("metadata", "name").text();
    revision
        .getMetadataBuilder()
        .setName(name)
        .putAllAnnotations(json.at("metadata", "annotations").texts());
    revisions.put(name, revision);
    return json;
  }

  private ReplicationController patch(Key key, Patch patch) {
    var revision = revisions.get(key.name());
    patch
        .body()
        .at("metadata", "annotations")
        .fields()
        .forEach((name, value) -> {
          if (value.exists()) {
            annotate(key.name(), name, value.text());
          } else {
            forget(key.name(), name);
          }
        });
    int size = patch.body().at("spec", "replicas").integer(revision.getSpec().getReplicas());
    if (size != revision.getSpec().getReplicas()) {
      revision.getSpecBuilder().setReplicas(size);
      log.add(key.name() + "=" + size);
    }
    return revision.build();
  }
}
