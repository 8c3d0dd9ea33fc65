package dev.ballast.hpa;

import dagger.BindsInstance;
import dagger.Component;
import dev.ballast.api.Term;
import dev.ballast.hpa.guard.Guard;
import javax.inject.Singleton;

/** Wires the autoscaler for one term. */
@Singleton
@Component(dependencies = Term.class)
interface HpaComponent {
  AutoscalerReconciler reconciler();

  Guard guard();

  @Component.Factory
  interface Factory {
    HpaComponent create(Term term, @BindsInstance Settings settings);
  }
}
