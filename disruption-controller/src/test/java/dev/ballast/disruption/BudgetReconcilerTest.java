package dev.ballast.disruption;

import static dev.ballast.disruption.Samples.LONG_AGO;
import static dev.ballast.disruption.Samples.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.ballast.api.Flags;
import dev.ballast.api.Memory;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.Timestamps;
import dev.ballast.api.queue.WorkQueue;
import io.kubernetes.client.proto.Meta.LabelSelector;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import io.kubernetes.client.proto.V1Policy.PodDisruptionBudget;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.mockito.ArgumentCaptor;

/**
 * A budget over a Deployment of four, of which two may be unavailable, behind watches that fail.
 */
class BudgetReconcilerTest {
  private static final Key BUDGET = new Key("ns", "web");

  private final Map<Kind<?>, Cache<Object>> caches = new HashMap<>();
  private final WorkQueue queue = mock();
  private final Deployment.Builder deployment = Deployment.newBuilder();
  private final ReplicaSet.Builder set = ReplicaSet.newBuilder();
  private PodDisruptionBudget stored = Samples.budget("max 2").build();
  private Instant now = NOW;
  private BudgetReconciler reconciler;

  @BeforeEach
  void wire() {
    stored =
        stored.toBuilder()
            .setSpec(stored.getSpec().toBuilder().setSelector(LabelSelector.getDefaultInstance()))
            .build();
    deployment.getSpecBuilder().setReplicas(4);
    var owner = deployment.getMetadataBuilder().setNamespace("ns").setName("web").setUid("web");
    set.getSpecBuilder().setReplicas(4);
    set.getMetadataBuilder()
        .setNamespace("ns")
        .setName("set")
        .setUid("set")
        .addOwnerReferences(
            Owner.controller(Kinds.DEPLOYMENT.type(), Metadata.of(owner.build())).toModel());
    show(Kinds.DEPLOYMENT, deployment.build());
    show(Kinds.REPLICA_SET, set.build());

    Caches all = mock();
    when(all.<Object>of(any())).thenAnswer(call -> cache(call.getArgument(0)));
    Writer writer = mock();
    when(writer.updateStatus(any(), any(), any(), any()))
        .thenAnswer(call -> stored = call.getArgument(2));
    Memory<BudgetReconciler.Remembered> memory = mock();
    var remembered = new BudgetReconciler.Remembered(mock());
    when(memory.of(any())).thenReturn(remembered);
    Flags flags = mock();
    when(flags.get(DisruptionModule.IGNORE_UNSCALABLE)).thenReturn(true);
    var dependents = new Dependents(queue);
    reconciler =
        new BudgetReconciler(
            new Selection(all, dependents, queue),
            new Owners(new CachedScales(all, dependents), mock(), dependents),
            memory,
            writer,
            () -> now,
            flags);

    reconcileWithPods(3);
    assertThat(allowed()).isOne();
  }

  static Stream<Kind<?>> watches() {
    return Stream.of(Kinds.POD, Kinds.DEPLOYMENT);
  }

  @ParameterizedTest
  @MethodSource("watches")
  void whileAWatchIsDownItStillTightens(Kind<?> watch) {
    when(cache(watch).trouble()).thenReturn(Optional.of("down"));

    reconcileWithPods(2);

    assertThat(allowed()).isZero();
  }

  @ParameterizedTest
  @MethodSource("watches")
  void itWidensOnceTheWatchIsBackThoughNothingElseChanges(Kind<?> watch) {
    when(cache(watch).trouble()).thenReturn(Optional.of("down"));
    assertThat(reconcileWithPods(4)).isEqualTo(Result.againAt(NOW.plusSeconds(1)));
    assertThat(allowed()).isOne();

    when(cache(watch).trouble()).thenReturn(Optional.empty());
    reconcileWithPods(4);

    assertThat(allowed()).isEqualTo(2);
  }

  @Test
  void anEvictedPodThatShowsLateAndIsNeverDeletedCountsAgainAfterTwoMinutes() {
    var evicting = stored.toBuilder();
    evicting.getStatusBuilder().putDisruptedPods("set-3", Timestamps.of(NOW));
    stored = evicting.build();
    reconcileWithPods(3);

    assertThat(reconcileWithPods(4)).isEqualTo(Result.againAt(NOW.plusSeconds(120)));
    assertThat(allowed()).isOne();

    now = NOW.plusSeconds(120);
    assertThat(reconcileWithPods(4)).isEqualTo(Result.done());
    assertThat(allowed()).isEqualTo(2);
  }

  @Test
  void aDeploymentThatTheWatchShowsLateOpensItAgain() {
    show(Kinds.DEPLOYMENT, null);
    reconcileWithPods(4);
    assertThat(allowed()).isZero();

    show(Kinds.DEPLOYMENT, deployment.build());
    ArgumentCaptor<Consumer<Change<Object>>> listener = ArgumentCaptor.captor();
    verify(cache(Kinds.DEPLOYMENT)).onChange(listener.capture());
    listener.getValue().accept(new Change<>(null, deployment.build()));

    verify(queue).add(BUDGET);
    reconcileWithPods(4);
    assertThat(allowed()).isEqualTo(2);
  }

  @Test
  void aSetThatItsDeploymentOrphanedCountsByItsOwnSize() {
    show(Kinds.DEPLOYMENT, null);
    set.getMetadataBuilder().clearOwnerReferences();
    show(Kinds.REPLICA_SET, set.build());

    reconcileWithPods(4);

    assertThat(allowed()).isEqualTo(2);
  }

  private Result reconcileWithPods(int ready) {
    var owner = new Owner("apps/v1", "ReplicaSet", "set", "set", true, true);
    when(cache(Kinds.POD).matching(any(), any()))
        .thenReturn(
            IntStream.range(0, ready)
                .<Object>mapToObj(
                    n -> Samples.pod("set-" + n, List.of(owner), true, LONG_AGO, null))
                .toList());
    return reconciler.reconcile(stored);
  }

  private int allowed() {
    return stored.getStatus().getDisruptionsAllowed();
  }

  private void show(Kind<?> kind, Object object) {
    when(cache(kind).get(any())).thenReturn(Optional.ofNullable(object));
  }

  private Cache<Object> cache(Kind<?> kind) {
    return caches.computeIfAbsent(kind, _ -> mock());
  }
}
