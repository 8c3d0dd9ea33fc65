package dev.ballast.policy.tokens;

import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.cache.Change;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import io.kubernetes.client.proto.V1;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Takes deleted token Secrets out of their account's {@code secrets}. Its keys are accounts. */
final class SecretReferences implements Reconciler<Key> {
  private record Deleted(String secret, String accountUid) {}

  private final Map<Key, List<Deleted>> byAccount = new ConcurrentHashMap<>();
  private final Reader reader;
  private final Writer writer;

  SecretReferences(Reader reader, Writer writer) {
    this.reader = reader;
    this.writer = writer;
  }

  /** Remembers a deletion, and returns the account to reconcile. */
  Optional<Key> note(Change<V1.Secret> change) {
    V1.Secret secret = change.latest();
    if (change.after() != null || !TokenSecrets.namesAnAccount(secret)) {
      return Optional.empty();
    }
    Key account = TokenSecrets.account(secret);
    remember(
        account,
        List.of(new Deleted(secret.getMetadata().getName(), TokenSecrets.accountUid(secret))));
    return Optional.of(account);
  }

  private void remember(Key account, List<Deleted> deleted) {
    byAccount.merge(
        account, deleted, (one, other) -> Stream.concat(one.stream(), other.stream()).toList());
  }

  @Override
  public Result reconcile(Key key) {
    List<Deleted> deleted = byAccount.remove(key);
    if (deleted != null) {
      try {
        reader.get(Kinds.SERVICE_ACCOUNT, key).ifPresent(account -> drop(deleted, account));
      } catch (RuntimeException e) {
        remember(key, deleted);
        throw e;
      }
    }
    return Result.done();
  }

  private void drop(List<Deleted> deleted, V1.ServiceAccount account) {
    String uid = account.getMetadata().getUid();
    List<V1.ObjectReference> kept =
        account.getSecretsList().stream()
            .filter(it ->
                !deleted.contains(new Deleted(it.getName(), uid))
                    && !deleted.contains(new Deleted(it.getName(), "")))
            .toList();
    if (kept.size() < account.getSecretsCount()) {
      writer.update(
          Kinds.SERVICE_ACCOUNT, account.toBuilder().clearSecrets().addAllSecrets(kept).build());
    }
  }
}
