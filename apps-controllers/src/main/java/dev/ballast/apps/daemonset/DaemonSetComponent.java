package dev.ballast.apps.daemonset;

import dagger.Component;
import dagger.Module;
import dagger.Provides;
import dev.ballast.api.Memory;
import dev.ballast.api.Term;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.object.Kinds;
import dev.ballast.support.ControllerRevisions;
import dev.ballast.support.Revision;
import io.kubernetes.client.proto.V1Apps.DaemonSet;
import javax.inject.Singleton;

/** Wires the reconciler for one term. */
@Singleton
@Component(dependencies = Term.class, modules = DaemonSetComponent.Bindings.class)
interface DaemonSetComponent {
  DaemonSetReconciler reconciler();

  @Component.Factory
  interface Factory {
    DaemonSetComponent create(Term term);
  }

  @Module
  interface Bindings {
    @Provides
    static Cache<DaemonPod> pods(Caches caches) {
      return caches.of(DaemonPod.KIND);
    }

    @Provides
    static ControllerRevisions<DaemonSet> revisions(Term term) {
      return new ControllerRevisions<>(Kinds.DAEMON_SET, Revision.POD_LABEL, term);
    }

    @Provides
    static Memory<HeldRollout> heldRollouts(Term term) {
      return term.memory(Kinds.DAEMON_SET, HeldRollout::new);
    }
  }
}
