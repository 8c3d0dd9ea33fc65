package dev.ballast.policy.bootstrap.cleaner;

import dev.ballast.api.Controller;
import dev.ballast.api.Permission;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Metadata;
import dev.ballast.policy.bootstrap.BootstrapTokens;
import io.kubernetes.client.proto.V1;
import java.time.InstantSource;
import java.util.List;

/** Deletes each bootstrap token at its expiration. */
public final class TokenCleaner implements Reconciler<V1.Secret> {
  private final Writer writer;
  private final InstantSource clock;

  private TokenCleaner(Writer writer, InstantSource clock) {
    this.writer = writer;
    this.clock = clock;
  }

  public static Controller<V1.Secret> controller() {
    return Controller.of("token-cleaner-controller", BootstrapTokens.KIND)
        .alias("tokencleaner")
        .account("token-cleaner")
        .queueName("token_cleaner")
        .mayOnly(new Permission("", "secrets", List.of("delete")), BootstrapTokens.NAMESPACE)
        .runs(term -> new TokenCleaner(term.writer(), term.clock()));
  }

  @Override
  public Result reconcile(V1.Secret token) {
    if (!BootstrapTokens.hasExpired(token, clock.instant())) {
      return BootstrapTokens.expiration(token).map(Result::againAt).orElse(Result.done());
    }
    Metadata metadata = BootstrapTokens.KIND.metadata(token);
    if (!metadata.isDeleting()) {
      // Somebody may just have extended it.
      writer.delete(BootstrapTokens.KIND.type(), metadata, Deletion.BACKGROUND.ifUnchanged());
    }
    return Result.done();
  }
}
