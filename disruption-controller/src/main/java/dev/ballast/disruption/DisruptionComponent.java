package dev.ballast.disruption;

import dagger.Component;
import dagger.Module;
import dagger.Provides;
import dev.ballast.api.Events;
import dev.ballast.api.Memory;
import dev.ballast.api.Term;
import dev.ballast.api.object.Kinds;
import javax.inject.Singleton;

/** Wires the reconciler for one term. */
@Singleton
@Component(dependencies = Term.class, modules = DisruptionComponent.Bindings.class)
interface DisruptionComponent {
  BudgetReconciler reconciler();

  StaleTargets staleTargets();

  @Component.Factory
  interface Factory {
    DisruptionComponent create(Term term);
  }

  @Module
  interface Bindings {
    @Provides
    static Memory<BudgetReconciler.Remembered> memories(Term term, Events events) {
      return term.memory(Kinds.BUDGET, () -> new BudgetReconciler.Remembered(events));
    }
  }
}
