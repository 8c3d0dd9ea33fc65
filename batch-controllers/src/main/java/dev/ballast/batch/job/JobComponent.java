package dev.ballast.batch.job;

import dagger.BindsInstance;
import dagger.Component;
import dagger.Module;
import dagger.Provides;
import dev.ballast.api.Memory;
import dev.ballast.api.Term;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.object.Kinds;
import io.kubernetes.client.proto.V1Batch.Job;
import javax.inject.Singleton;

/** Wires the Job controller for one term. */
@Singleton
@Component(dependencies = Term.class, modules = JobComponent.Bindings.class)
interface JobComponent {
  JobReconciler reconciler();

  OrphanPods orphanPods();

  @Component.Factory
  interface Factory {
    JobComponent create(Term term, @BindsInstance Memory<JobMemory> memory);
  }

  @Module
  interface Bindings {
    @Provides
    static Cache<Job> jobs(Caches caches) {
      return caches.of(Kinds.JOB);
    }

    @Provides
    static Cache<JobPod> pods(Caches caches) {
      return caches.of(JobPod.KIND);
    }
  }
}
