package dev.ballast.batch.job;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;
import static org.mockito.Mockito.when;

import dev.ballast.api.Memory;
import dev.ballast.api.object.Timestamps;
import io.kubernetes.client.proto.V1Batch.Job;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobReconcilerTest {
  @ParameterizedTest
  @CsvSource({"false, 1", "true, 0"})
  void aFailedJobsPodsAreSparedOnlyWhileItIsBeingDeleted(boolean deleting, int deletes) {
    Tally tally = Samples.of("", "started is=FailureTarget", "Running");
    Job.Builder job = tally.job().model().toBuilder();
    if (deleting) {
      job.getMetadataBuilder()
          .setDeletionTimestamp(Timestamps.of(Samples.NOW))
          .addFinalizers("orphan");
    }
    Members members = mock();
    when(members.claim(any())).thenReturn(tally.pods());
    when(members.of(any())).thenReturn(tally.pods());
    StatusPublisher status = mock();
    when(status.publish(any(), any(), any(), any(), any())).thenAnswer(call -> call.getArgument(0));
    Memory<JobMemory> memory = mock();
    when(memory.of(any())).thenReturn(new JobMemory());
    PodWrites writes = mock();

    new JobReconciler(members, writes, status, memory, mock(), mock(), mock(), () -> Samples.NOW)
        .reconcile(job.build());

    verify(writes, times(deletes)).delete(any(), any());
    verifyNoMoreInteractions(writes);
  }
}
