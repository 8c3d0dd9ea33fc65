package dev.ballast.apps.statefulset;

import dagger.Component;
import dagger.Module;
import dagger.Provides;
import dev.ballast.api.Memory;
import dev.ballast.api.Term;
import dev.ballast.api.object.Kinds;
import dev.ballast.support.ControllerRevisions;
import dev.ballast.support.FailedPodBackoff;
import io.kubernetes.client.proto.V1Apps.StatefulSet;
import java.time.Duration;

/** Wires the reconciler for one term. */
@Component(dependencies = Term.class, modules = StatefulSetComponent.Bindings.class)
interface StatefulSetComponent {
  StatefulSetReconciler reconciler();

  @Component.Factory
  interface Factory {
    StatefulSetComponent create(Term term);
  }

  @Module
  interface Bindings {
    @Provides
    static ControllerRevisions<StatefulSet> revisions(Term term) {
      return new ControllerRevisions<>(Kinds.STATEFUL_SET, "controller.kubernetes.io/hash", term);
    }

    @Provides
    static Memory<FailedPods> failedPods(Term term) {
      Duration longest = term.flags().get(FailedPodBackoff.LONGEST);
      return term.memory(Kinds.STATEFUL_SET, () -> new FailedPods(longest));
    }
  }
}
