package dev.ballast.policy.bootstrap.signer;

import dev.ballast.api.Controller;
import dev.ballast.api.Permission;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.client.Writer;
import dev.ballast.policy.bootstrap.BootstrapTokens;
import dev.ballast.policy.bootstrap.ClusterInfo;
import io.kubernetes.client.proto.V1;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/** Keeps the signatures in {@code cluster-info}. It never creates that ConfigMap. */
public final class BootstrapSigner implements Reconciler<V1.ConfigMap> {
  private final Cache<V1.Secret> tokens;
  private final Writer writer;
  private final InstantSource clock;

  private BootstrapSigner(Cache<V1.Secret> tokens, Writer writer, InstantSource clock) {
    this.tokens = tokens;
    this.writer = writer;
    this.clock = clock;
  }

  public static Controller<V1.ConfigMap> controller() {
    return Controller.of("bootstrap-signer-controller", ClusterInfo.KIND)
        .alias("bootstrapsigner")
        .account("bootstrap-signer")
        .queueName("bootstrap_signer_queue")
        .watches(BootstrapTokens.KIND, (_, _) -> List.of(ClusterInfo.KEY))
        .mayOnly(
            new Permission("", "configmaps", List.of("update")),
            ClusterInfo.KEY.namespace(),
            ClusterInfo.KEY.name())
        .rivalWrites(ClusterInfo.KIND.type(), "", "data")
        .runs(term ->
            new BootstrapSigner(
                term.caches().of(BootstrapTokens.KIND), term.writer(), term.clock()));
  }

  @Override
  public Result reconcile(V1.ConfigMap current) {
    Instant now = clock.instant();
    List<V1.Secret> signing =
        tokens.all().stream()
            .filter(token -> BootstrapTokens.whyNotSigning(token, now).isEmpty())
            .toList();
    V1.ConfigMap next = ClusterInfo.signedBy(signing, current);
    if (!next.equals(current)) {
      writer.update(ClusterInfo.KIND, next);
    }
    return signing.stream()
        .flatMap(token -> BootstrapTokens.expiration(token).stream())
        .map(Result::againAt)
        .reduce(Result.done(), Result::or);
  }
}
