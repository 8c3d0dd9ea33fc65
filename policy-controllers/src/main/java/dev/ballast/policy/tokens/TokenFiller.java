package dev.ballast.policy.tokens;

import com.google.protobuf.ByteString;
import dev.ballast.api.Events;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Cache;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.V1;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fills a token Secret, or deletes it if its account is gone. */
final class TokenFiller implements Reconciler<V1.Secret> {
  private static final Logger LOG = LoggerFactory.getLogger(TokenFiller.class);

  private final TokenIssuer issuer;
  private final ByteString rootCa;
  private final Cache<V1.ServiceAccount> accounts;
  private final Reader reader;
  private final Writer writer;
  private final Events events;
  private final InstantSource clock;

  TokenFiller(
      TokenIssuer issuer,
      ByteString rootCa,
      Cache<V1.ServiceAccount> accounts,
      Reader reader,
      Writer writer,
      Events events,
      InstantSource clock) {
    this.issuer = issuer;
    this.rootCa = rootCa;
    this.accounts = accounts;
    this.reader = reader;
    this.writer = writer;
    this.events = events;
    this.clock = clock;
  }

  @Override
  public Result reconcile(V1.Secret secret) {
    Key name = TokenSecrets.account(secret);
    Predicate<V1.ServiceAccount> owns = account -> TokenSecrets.belongsTo(secret, account);
    boolean filled = TokenSecrets.isFilled(secret, rootCa);
    if (secret.getMetadata().hasDeletionTimestamp()
        || (filled && accounts.get(name).filter(owns).isPresent())) {
      return Result.done();
    }
    if (!TokenSecrets.namesAnAccount(secret)) {
      warn(
          secret,
          "InvalidServiceAccountName",
          "'%.100s' is not a service account's name".formatted(name.name()));
      return Result.done();
    }
    // Neither signing nor deleting can be undone, so neither rests on the cache.
    Optional<V1.ServiceAccount> account = reader.get(Kinds.SERVICE_ACCOUNT, name).filter(owns);
    if (account.isEmpty()) {
      return deleteWhenDue(secret, name);
    }
    if (!filled) {
      fill(secret, account.get());
    }
    return Result.done();
  }

  private void fill(V1.Secret secret, V1.ServiceAccount account) {
    if (secret.getImmutable()) {
      warn(
          secret,
          "ImmutableSecret",
          "An immutable Secret cannot be given its token, namespace and ca.crt");
      return;
    }
    String name = secret.getMetadata().getName();
    writer.update(
        TokenSecrets.KIND,
        TokenSecrets.filled(secret, account, rootCa, () -> issuer.issue(account, name)));
  }

  private Result deleteWhenDue(V1.Secret secret, Key account) {
    Instant due = TokenSecrets.keptUntil(secret);
    if (clock.instant().isBefore(due)) {
      return Result.againAt(due);
    }
    Metadata metadata = TokenSecrets.KIND.metadata(secret);
    if (writer.delete(TokenSecrets.KIND.type(), metadata, Deletion.BACKGROUND.ifUnchanged())) {
      String uid = TokenSecrets.accountUid(secret);
      String cause =
          "there is no service account %.253s%s"
              .formatted(account.name(), uid.isEmpty() ? "" : " with UID %.36s".formatted(uid));
      LOG.info("Deleted the token Secret {}: {}", metadata.key(), cause);
      // A token that goes with its account surprises nobody.
      if (!TokenSecrets.hasToken(secret)) {
        warn(secret, "ServiceAccountNotFound", "Deleted: " + cause);
      }
    }
    return Result.done();
  }

  private void warn(V1.Secret secret, String reason, String message) {
    events.warning(TokenSecrets.KIND, secret, reason, message);
  }
}
