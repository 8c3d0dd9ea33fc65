package dev.ballast.disruption;

import dev.ballast.api.Result;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Pod;
import dev.ballast.disruption.RemoteScales.Reading;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import javax.inject.Inject;

/** Finds the scale behind a budget's pods, and has the budget recomputed when it changes. */
final class Owners {
  private final CachedScales cached;
  private final RemoteScales remote;
  private final Dependents dependents;

  /** The answers for one budget, and when they need checking though nothing is seen to change. */
  record Scales(Map<Owner, Backing> byOwner, Result again) {
    Backing of(Owner owner) {
      return Objects.requireNonNull(byOwner.get(owner));
    }
  }

  @Inject
  Owners(CachedScales cached, RemoteScales remote, Dependents dependents) {
    this.cached = cached;
    this.remote = remote;
    this.dependents = dependents;
  }

  Scales behind(Key budget, List<Pod> pods, Instant now) {
    Set<Owner> owners = new HashSet<>();
    pods.forEach(pod -> pod.metadata().controller().ifPresent(owners::add));
    Set<String> uids = new HashSet<>();
    Consumer<String> depend =
        uid -> {
          uids.add(uid);
          dependents.add(budget, uid);
        };
    Map<Owner, Backing> backings = new HashMap<>();
    Map<Owner, CompletableFuture<Reading>> asked = new HashMap<>();
    for (Owner owner : owners) {
      depend.accept(owner.uid());
      cached
          .of(budget.namespace(), owner, depend)
          .ifPresentOrElse(
              backing -> backings.put(owner, backing),
              () -> {
                var _ = asked.put(owner, remote.of(budget.namespace(), owner));
              });
    }
    Result again = Result.done();
    for (var answer : asked.entrySet()) {
      Reading reading = answer.getValue().join();
      backings.put(answer.getKey(), reading.backing());
      again = again.or(Result.againAt(now.plus(reading.recheck())));
    }
    dependents.retain(budget, uids).forEach(remote::forget);
    return new Scales(backings, again);
  }

  boolean mayBeStale() {
    return cached.mayBeStale();
  }

  void forget(Key budget) {
    dependents.retain(budget, Set.of()).forEach(remote::forget);
  }
}
