package dev.ballast.deploymentconfig.rollout;

import dev.ballast.api.Result;
import dev.ballast.api.workload.Bounds;
import dev.ballast.api.workload.Causes;
import dev.ballast.deploymentconfig.model.History;
import dev.ballast.deploymentconfig.model.Hook;
import dev.ballast.deploymentconfig.model.Names;
import dev.ballast.deploymentconfig.model.Obstacle;
import dev.ballast.deploymentconfig.model.Revision;
import dev.ballast.deploymentconfig.model.Spec;
import dev.ballast.deploymentconfig.model.Stage;
import dev.ballast.deploymentconfig.model.Strategy;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Decides the next step of one rollout, in place of OpenShift's deployer pod.
 *
 * <p>It remembers nothing. The strategy, the size, the stage and the clocks are annotations on the
 * ReplicationControllers, and each step changes one object, so a crash between any two steps loses
 * nothing. A stage is never entered twice, which is why a hook never runs twice.
 */
final class Rollout {
  /** A new leader may find time used up while nothing was running to create the pods. */
  private static final Duration GRACE_AFTER_TAKEOVER = Duration.ofSeconds(10);

  private final Situation situation;
  private final Revision target;
  private final Strategy strategy;
  private final History others;
  private final Optional<Revision> active;
  private final int size;

  private Rollout(Situation situation, Revision target, Strategy strategy) {
    this.situation = situation;
    this.target = target;
    this.strategy = strategy;
    this.others = situation.history().without(target);
    this.active = others.active();
    this.size = target.desired().orElse(situation.size());
  }

  static Step next(Situation situation, Revision target) {
    Optional<Spec> spec = target.spec();
    if (spec.isEmpty()) {
      return new Step.Fail(target, "its " + Names.ENCODED_CONFIG + " is missing or invalid");
    }
    Strategy strategy = spec.get().strategy();
    return Obstacle.custom(spec.get())
        .or(() ->
            strategy.hooks().stream()
                .filter(hook -> hook.tagsImages() && !hook.mayFail())
                .findFirst()
                .map(Obstacle::tagImages))
        .<Step>map(obstacle -> new Step.Fail(target, obstacle.message()))
        .orElseGet(() -> new Rollout(situation, target, strategy).next());
  }

  private Step next() {
    if (target.phase() != Revision.Phase.RUNNING
        || target.stage().isEmpty()
        || target.started().isEmpty()
        || target.desired().isEmpty()) {
      return start();
    }
    Stage stage = target.stage().orElseThrow();
    Step step =
        leftover()
            .orElseGet(() ->
                switch (stage) {
                  case PRE, MID, POST -> strategy.hook(stage).map(this::hook).orElse(leave(""));
                  case DRAIN -> drain();
                  case FIRST -> grow(Math.min(1, size), Math.min(1, size));
                  case SCALE -> scale();
                });
    if (situation.now().isBefore(deadline())) {
      return step instanceof Step.Wait(Result until)
          ? new Step.Wait(until.or(Result.againAt(deadline())))
          : step;
    }
    return step instanceof Step.Complete || step instanceof Step.Fail
        ? step
        : new Step.Fail(
            target,
            "activeDeadlineSeconds (%d) ran out in its %s stage"
                .formatted(strategy.deadline().toSeconds(), stage));
  }

  private Step start() {
    Stage first = stages().getFirst();
    if (target.phase() != Revision.Phase.RUNNING) {
      // A retry may come days later, when the size has changed.
      return new Step.Start(target, first, target.started().isPresent() ? situation.size() : size);
    }
    // OpenShift's deployer began this one. What it has scaled shows which hooks are behind it.
    Stage reached = first;
    if (target.replicas() > 0) {
      reached =
          stages().contains(Stage.FIRST) && target.replicas() == 1 ? Stage.FIRST : Stage.SCALE;
    } else if (active.filter(it -> it.replicas() < size).isPresent()) {
      reached = strategy.rolling() ? Stage.SCALE : Stage.DRAIN;
    }
    return new Step.Start(target, target.stage().orElse(reached), size);
  }

  private List<Stage> stages() {
    return Arrays.stream(Stage.values())
        .filter(stage ->
            switch (stage) {
              case PRE, MID, POST -> strategy.hook(stage).isPresent();
              case DRAIN -> !strategy.rolling();
              case FIRST -> !strategy.rolling() && active.isPresent();
              case SCALE -> true;
            })
        .toList();
  }

  private Step leave(String warning) {
    Stage current = target.stage().orElseThrow();
    return stages().stream()
        .filter(stage -> stage.compareTo(current) > 0)
        .findFirst()
        .<Step>map(stage -> new Step.Enter(target, stage, warning))
        .orElse(new Step.Complete(target, warning));
  }

  private Optional<Step> leftover() {
    return active
        .map(others::without)
        .orElse(others)
        .newest(it -> it.replicas() > 0)
        .map(it -> new Step.Roll(it, 0));
  }

  private Step hook(Hook hook) {
    if (hook.tagsImages()) {
      return leave(Obstacle.tagImages(hook).message());
    }
    return switch (situation.hooks().state(target, hook)) {
      case HookState.Due _ ->
          new Step.Launch(target, hook, Duration.between(situation.now(), deadline()));
      case HookState.Busy _ -> new Step.Wait(Result.done());
      case HookState.Succeeded _ -> leave("");
      case HookState.Failed(String why) -> {
        String failure = "the " + hook.stage() + " hook failed: " + why;
        yield hook.mayFail() ? leave(failure + "; ignored") : new Step.Fail(target, failure);
      }
    };
  }

  private Step drain() {
    if (active.filter(it -> it.replicas() > 0).isPresent()) {
      return new Step.Roll(active.orElseThrow(), 0);
    }
    int left = others.sum(it -> it.counts().active() + it.counts().terminating());
    return left == 0
        ? leave("")
        : awaitOr(leave(left + " old pods outlasted timeoutSeconds; carrying on"));
  }

  private Step scale() {
    if (active.isEmpty()) {
      return grow(size, size);
    }
    return strategy.rolling() ? roll(active.get()) : grow(size, 0);
  }

  private Step grow(int pods, int available) {
    if (target.replicas() != pods) {
      return new Step.Roll(target, pods);
    }
    return target.counts().active() >= pods && target.available() >= available
        ? leave("")
        : awaitOr(timedOut());
  }

  /**
   * With size 4, surge 1 and none unavailable: 4 old pods leave room for 1 new one. Once that is
   * available 3 old ones suffice, and when the fourth has really gone there is room for a second.
   */
  private Step roll(Revision old) {
    Bounds bounds = strategy.bounds(size);
    int room = Math.min(size, size + bounds.surge() - others.sum(Revision::footprint));
    if (room > target.replicas() || target.replicas() > size) {
      return new Step.Roll(target, target.replicas() > size ? size : room);
    }
    int stillNeeded = Math.max(0, size - bounds.unavailable() - target.available());
    if (stillNeeded < old.replicas()) {
      Instant due =
          target.replicas() == 0
              ? situation.now()
              : target.progressed().orElse(Instant.EPOCH).plus(strategy.updatePeriod());
      return due.isAfter(situation.now())
          ? new Step.Wait(Result.againAt(due))
          : new Step.Roll(old, stillNeeded);
    }
    return stillNeeded == 0 && target.replicas() == size && others.sum(Revision::footprint) == 0
        ? leave("")
        : awaitOr(timedOut());
  }

  private Step awaitOr(Step onTimeout) {
    Instant progressed =
        situation.history().all().stream()
            .flatMap(it -> it.progressed().stream())
            .max(Comparator.naturalOrder())
            .or(target::started)
            .orElseThrow();
    Duration grace = Collections.min(List.of(strategy.timeout(), GRACE_AFTER_TAKEOVER));
    Instant due =
        Collections.max(
            List.of(progressed.plus(strategy.timeout()), situation.leadingSince().plus(grace)));
    return situation.now().isBefore(due) ? new Step.Wait(Result.againAt(due)) : onTimeout;
  }

  private Step timedOut() {
    Causes causes = target.causes(situation.now());
    return new Step.Fail(
        target,
        "no progress for timeoutSeconds (%d): %s"
            .formatted(
                strategy.timeout().toSeconds(),
                causes.isEmpty()
                    ? "old pods were not removed"
                    : causes.describe(target.available(), size)));
  }

  private Instant deadline() {
    return target.started().orElseThrow().plus(strategy.deadline());
  }
}
