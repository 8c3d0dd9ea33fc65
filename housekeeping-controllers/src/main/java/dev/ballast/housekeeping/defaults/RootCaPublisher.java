package dev.ballast.housekeeping.defaults;

import dev.ballast.api.Flags;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.support.RootCaFile;
import io.kubernetes.client.proto.V1;
import javax.inject.Inject;

/** Keeps the ConfigMap {@code kube-root-ca.crt} in each active namespace. */
final class RootCaPublisher implements Reconciler<V1.Namespace> {
  private static final Fixture ROOT_CA = new Fixture("kube-root-ca.crt");

  /** The server filters by name, so no other ConfigMap's data is ever held. */
  static final Kind<V1.ConfigMap> CACHED = Kinds.CONFIG_MAP.where("metadata.name", ROOT_CA.name());

  private final Cache<V1.ConfigMap> maps;
  private final Writer writer;
  private final RootCa rootCa;

  @Inject
  RootCaPublisher(Caches caches, Writer writer, WorkQueue queue, Flags flags, Discovery discovery) {
    this.rootCa = new RootCa(RootCaFile.of(flags, discovery).toStringUtf8());
    this.maps = caches.of(CACHED);
    this.writer = writer;
    ROOT_CA.follow(CACHED, caches, queue);
  }

  @Override
  public Result reconcile(V1.Namespace namespace) {
    if (namespace.getMetadata().hasDeletionTimestamp()) {
      return Result.done();
    }
    V1.ConfigMap current = maps.get(ROOT_CA.in(namespace)).orElse(null);
    if (current == null) {
      var blank = V1.ConfigMap.newBuilder().setMetadata(ROOT_CA.metadataIn(namespace)).build();
      ROOT_CA.create(writer, Kinds.CONFIG_MAP, rootCa.publishedIn(blank));
    } else if (!rootCa.publishedIn(current).equals(current)) {
      writer.update(Kinds.CONFIG_MAP, rootCa.publishedIn(current));
    }
    return Result.done();
  }
}
