package dev.ballast.policy.certificates.cleaner;

import dev.ballast.api.Controller;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.policy.certificates.Requests;
import dev.ballast.policy.certificates.Retention;
import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequest;
import java.time.Duration;
import java.time.InstantSource;

/**
 * Deletes the requests that are past their {@link Retention}, whoever their signer is.
 *
 * <p>It sweeps, and does not follow changes: a request that is signed hours after its approval is
 * past its time at once, and would go before its requester had fetched the certificate.
 */
public final class RequestCleaner implements Reconciler<Key> {
  private static final Duration PERIOD = Duration.ofHours(1);

  private final Cache<CertificateSigningRequest> requests;
  private final Writer writer;
  private final InstantSource clock;

  private RequestCleaner(
      Cache<CertificateSigningRequest> requests, Writer writer, InstantSource clock) {
    this.requests = requests;
    this.writer = writer;
    this.clock = clock;
  }

  public static Controller<Key> controller() {
    return Controller.keyed("certificatesigningrequest-cleaner-controller")
        .alias("csrcleaner")
        .account(Requests.ACCOUNT)
        .watches(Requests.KIND)
        .may(Requests.KIND, "delete")
        .runs(term -> {
          var cleaner =
              new RequestCleaner(term.caches().of(Requests.KIND), term.writer(), term.clock());
          term.loops().every("certificate_sweep", PERIOD, () -> cleaner.sweep(term.queue()));
          return cleaner;
        });
  }

  private void sweep(WorkQueue queue) {
    requests.all().stream()
        .filter(this::isDue)
        .forEach(request -> queue.add(Key.of(request.getMetadata().getName())));
  }

  @Override
  public Result reconcile(Key key) {
    requests
        .get(key)
        .filter(this::isDue)
        .map(Requests.KIND::metadata)
        .ifPresent(request ->
            writer.delete(Requests.KIND.type(), request, Deletion.BACKGROUND.ifUnchanged()));
    return Result.done();
  }

  private boolean isDue(CertificateSigningRequest request) {
    return !request.getMetadata().hasDeletionTimestamp()
        && Retention.end(request).filter(clock.instant()::isAfter).isPresent();
  }
}
