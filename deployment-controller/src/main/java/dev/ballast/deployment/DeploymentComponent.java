package dev.ballast.deployment;

import dagger.Component;
import dagger.Module;
import dagger.Provides;
import dev.ballast.api.Memory;
import dev.ballast.api.Term;
import dev.ballast.api.object.Kinds;
import dev.ballast.deployment.rollout.RolloutMemory;

/** Wires the controller for one term. */
@Component(dependencies = Term.class, modules = DeploymentComponent.Bindings.class)
interface DeploymentComponent {
  DeploymentReconciler reconciler();

  @Module
  interface Bindings {
    @Provides
    static Memory<RolloutMemory> memories(Term term) {
      return term.memory(Kinds.DEPLOYMENT, RolloutMemory::new);
    }
  }
}
