package dev.ballast.replicaset;

import dagger.Component;
import dagger.Module;
import dagger.Provides;
import dev.ballast.api.Term;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Pod;
import dev.ballast.support.PodRequests;
import io.kubernetes.client.proto.V1.ReplicationController;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;

/** Wires either reconciler for one term. */
@Component(dependencies = Term.class, modules = SetComponent.Bindings.class)
interface SetComponent {
  SetReconciler<ReplicaSet> replicaSets();

  SetReconciler<ReplicationController> replicationControllers();

  @Component.Factory
  interface Factory {
    SetComponent create(Term term);
  }

  @Module
  interface Bindings {
    @Provides
    static Cache<Pod> pods(Caches caches) {
      return caches.of(Kinds.POD);
    }

    @Provides
    static PodRequests requests(Writer writer) {
      return new PodRequests(writer);
    }

    @Provides
    static SetKind<ReplicaSet> replicaSets() {
      return new ReplicaSets();
    }

    @Provides
    static SetKind<ReplicationController> replicationControllers() {
      return new ReplicationControllers();
    }
  }
}
