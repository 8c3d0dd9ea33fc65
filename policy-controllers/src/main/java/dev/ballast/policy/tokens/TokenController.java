package dev.ballast.policy.tokens;

import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Term;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Change;
import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.queue.WorkQueue;
import dev.ballast.support.PemFile;
import dev.ballast.support.RootCaFile;
import io.kubernetes.client.proto.V1;
import java.util.List;
import java.util.Optional;

/** Declares the controller of token Secrets. */
public final class TokenController {
  public static final String NAME = "serviceaccount-token-controller";

  private static final Flag<String> KEY_FILE =
      Flag.text(
          "service-account-private-key-file",
          "",
          "The PEM RSA or ECDSA key that signs the tokens of token Secrets.");
  private static final Flag<Integer> WORKERS =
      Flag.integer(
          "concurrent-serviceaccount-token-syncs",
          5,
          "How many token Secrets are handled at once.");
  private static final Index<V1.Secret> BY_ACCOUNT =
      secret -> List.of(TokenSecrets.account(secret).toString());

  private TokenController() {}

  /** The declaration. It has no account, because accounts' tokens once came from it. */
  public static Controller<V1.Secret> controller() {
    return Controller.of(NAME, TokenSecrets.KIND)
        .alias("serviceaccount-token")
        .asManager()
        .queueName("serviceaccount_tokens_service")
        .watches(Kinds.SERVICE_ACCOUNT, TokenController::secretsOf)
        .may(TokenSecrets.KIND, "update", "delete")
        .may(Kinds.SERVICE_ACCOUNT, "get", "update")
        .rivalWrites(TokenSecrets.KIND.type(), "", "data", "token")
        .flags(KEY_FILE, RootCaFile.FLAG)
        .workers(WORKERS)
        .runs(TokenController::wire);
  }

  /** Why the flags switch it off, if they do. */
  public static Optional<String> skipped(Flags flags) {
    return flags.get(KEY_FILE).isEmpty()
        ? Optional.of("--" + KEY_FILE.name() + " is not set")
        : Optional.empty();
  }

  /** Throws {@link IllegalArgumentException} unless its files can be read. */
  public static void check(Flags flags) {
    var _ = new TokenIssuer(PemFile.of(KEY_FILE, flags));
    RootCaFile.check(flags);
  }

  private static List<Key> secretsOf(Change<V1.ServiceAccount> change, Caches caches) {
    Key account = Kinds.SERVICE_ACCOUNT.metadata(change.latest()).key();
    return caches.of(TokenSecrets.KIND).by(BY_ACCOUNT, account.toString()).stream()
        .map(secret -> TokenSecrets.KIND.metadata(secret).key())
        .toList();
  }

  private static Reconciler<V1.Secret> wire(Term term) {
    var references = new SecretReferences(term.reader(), term.writer());
    WorkQueue accounts = term.loops().keyed("serviceaccount_tokens_secret", references);
    term.caches()
        .of(TokenSecrets.KIND)
        .onChange(change -> references.note(change).ifPresent(accounts::add));
    return new TokenFiller(
        new TokenIssuer(PemFile.of(KEY_FILE, term.flags())),
        RootCaFile.of(term.flags(), term.discovery()),
        term.caches().of(Kinds.SERVICE_ACCOUNT),
        term.reader(),
        term.writer(),
        term.events(),
        term.clock());
  }
}
