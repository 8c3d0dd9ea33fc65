package dev.ballast.housekeeping.garbage;

import dagger.Component;
import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.Permission;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Term;
import dev.ballast.api.object.Key;
import dev.ballast.api.queue.RateLimiter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.inject.Singleton;

/** Declares the garbage collector. */
public final class GarbageCollection {
  public static final String NAME = "garbage-collector-controller";

  private static final Flag<Integer> WORKERS =
      Flag.integer("concurrent-gc-syncs", 20, "How many objects are garbage collected at once.");
  private static final Flag<Boolean> ENABLED =
      Flag.toggle(
          "enable-garbage-collector",
          true,
          "Whether the garbage collector works. It must match the API server's flag.");

  @Singleton
  @Component(dependencies = Term.class)
  interface Wiring {
    Collector collector();

    Holds holds();
  }

  private GarbageCollection() {}

  /** The declaration. It names no kind, because it follows whatever the server offers. */
  public static Controller<Key> controller() {
    return Controller.keyed(NAME)
        .alias("garbagecollector")
        .account("generic-garbage-collector")
        .queueName("garbage_collector_attempt_to_delete")
        .may(new Permission("*", "*", List.of("get", "list", "watch", "patch", "update", "delete")))
        .workers(WORKERS)
        .flags(ENABLED)
        .retries(() -> RateLimiter.exponential(Duration.ofMillis(50), Duration.ofMinutes(1)))
        .runs(GarbageCollection::wire);
  }

  /** Why the flags switch it off, if they do. */
  public static Optional<String> skipped(Flags flags) {
    return flags.get(ENABLED) ? Optional.empty() : Optional.of("--" + ENABLED.name() + " is false");
  }

  private static Reconciler<Key> wire(Term term) {
    Wiring wiring = DaggerGarbageCollection_Wiring.builder().term(term).build();
    term.loops()
        .every("garbage_collector_holds", Duration.ofMinutes(1), wiring.holds()::forgetEnded);
    return wiring.collector();
  }
}
