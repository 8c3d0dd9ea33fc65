package dev.ballast.housekeeping.defaults;

import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.queue.WorkQueue;
import io.kubernetes.client.proto.V1;
import javax.inject.Inject;

/** Creates the service account {@code default} where it is missing, and never changes one. */
final class DefaultAccounts implements Reconciler<V1.Namespace> {
  static final Kind<Metadata> CACHED = Kind.metadataOnly(Kinds.SERVICE_ACCOUNT.type());
  private static final Fixture DEFAULT = new Fixture("default");

  private final Cache<Metadata> accounts;
  private final Writer writer;

  @Inject
  DefaultAccounts(Caches caches, Writer writer, WorkQueue queue) {
    this.accounts = caches.of(CACHED);
    this.writer = writer;
    DEFAULT.follow(CACHED, caches, queue);
  }

  @Override
  public Result reconcile(V1.Namespace namespace) {
    if (!namespace.getMetadata().hasDeletionTimestamp()
        && accounts.get(DEFAULT.in(namespace)).isEmpty()) {
      DEFAULT.create(
          writer,
          Kinds.SERVICE_ACCOUNT,
          V1.ServiceAccount.newBuilder().setMetadata(DEFAULT.metadataIn(namespace)).build());
    }
    return Result.done();
  }
}
