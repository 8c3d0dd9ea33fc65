package dev.ballast.hpa;

import dev.ballast.api.object.Selector;
import dev.ballast.hpa.metrics.Cadence;
import dev.ballast.hpa.metrics.Reply;
import dev.ballast.hpa.scaling.Condition;
import dev.ballast.hpa.scaling.History;
import dev.ballast.hpa.workload.Target;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscaler;
import io.kubernetes.client.proto.V2Autoscaling.HorizontalPodAutoscalerStatus;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where one autoscaler stands. Only its reconcile touches it, and never two at once. */
final class AutoscalerState {
  /** A look that has begun: the target as it was then, and the metrics' replies. */
  record Look(Target target, Selector selector, CompletableFuture<List<Reply>> replies) {}

  /** The autoscaler as it was when its spec last changed. */
  HorizontalPodAutoscaler declared;

  Cadence.Turn turn;
  History history = History.NONE;
  @Nullable Look look;

  /** The conditions of the last outcome. */
  List<Condition> said = List.of();

  /** The status, until the server has it. */
  @Nullable HorizontalPodAutoscalerStatus unwritten;

  AutoscalerState(HorizontalPodAutoscaler declared, Cadence.Turn turn) {
    this.declared = declared;
    this.turn = turn;
  }
}
