package dev.ballast.housekeeping.namespace;

import dagger.BindsInstance;
import dagger.Component;
import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.Permission;
import dev.ballast.api.Term;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.queue.RateLimiter;
import io.kubernetes.client.proto.V1;
import java.time.Duration;
import java.util.List;

/** Declares the namespace controller. */
public final class NamespaceDeletion {
  static final Flag<Duration> SYNC_PERIOD =
      Flag.duration(
          "namespace-sync-period",
          "5m",
          "The longest wait between two looks at a terminating namespace, if under 15s.");
  private static final Flag<Integer> WORKERS =
      Flag.integer("concurrent-namespace-syncs", 10, "How many namespaces are emptied at once.");

  @Component(dependencies = Term.class)
  interface Wiring {
    Termination termination();

    @Component.Factory
    interface Factory {
      Wiring create(Term term, @BindsInstance EmptyApis emptyApis);
    }
  }

  private NamespaceDeletion() {}

  /** The declaration. */
  public static Controller<V1.Namespace> controller() {
    var emptyApis = new EmptyApis();
    return Controller.of("namespace-controller", Kinds.NAMESPACE)
        .alias("namespace")
        .queueName("namespace")
        .may(new Permission("*", "*", List.of("get", "list", "delete", "deletecollection")))
        .mayOn(Kinds.NAMESPACE, "status", "update")
        .mayOn(Kinds.NAMESPACE, "finalize", "update")
        .may(EmptyApis.REGISTRATIONS, "list", "watch")
        .workers(WORKERS)
        .flags(SYNC_PERIOD)
        .retries(() -> RateLimiter.exponential(Duration.ofMillis(50), Duration.ofMinutes(1)))
        .runs(term -> {
          emptyApis.follow(term);
          return DaggerNamespaceDeletion_Wiring.factory().create(term, emptyApis).termination();
        });
  }
}
