package dev.ballast.runtime.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ballast.api.object.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@code oidc} auth-provider, the only one that kubectl still has.
 *
 * <p>An issuer may accept a refresh token only once, and kubectl shares ours. So the kubeconfig is
 * the only place where tokens are kept: it is read before each renewal and written after it, and a
 * refresh token is not spent unless its successor can be stored.
 */
record OpenIdProvider(
    StoredTokens stored, Section configured, Optional<Credential.Pair> certificate)
    implements CredentialSource {
  private static final Logger log = LoggerFactory.getLogger(OpenIdProvider.class);
  private static final Duration RECHECK = Duration.ofMinutes(1);
  private static final Duration CLOCK_SKEW = Duration.ofSeconds(10);

  static OpenIdProvider of(String user, Section provider, Optional<Credential.Pair> certificate) {
    String name = provider.text("name").orElse("");
    if (!name.equals("oidc")) {
      throw provider.fault("auth-provider \"" + name + "\" is retired; use its exec plugin");
    }
    Section config = provider.section("config").orElseThrow(() -> provider.fault("no oidc config"));
    return new OpenIdProvider(new StoredTokens(provider.file(), user), config, certificate);
  }

  @Override
  public Credential fetch() throws IOException {
    String token = idToken();
    Duration left = lifeLeft(token);
    return new Credential(
        Optional.of(Credential.bearer(token)),
        certificate,
        Optional.of(left.compareTo(RECHECK) < 0 ? left : RECHECK));
  }

  private String idToken() throws IOException {
    // Each connection of this process has a provider of its own, and they may share the file.
    synchronized (OpenIdProvider.class) {
      Section config = stored.read().orElse(configured);
      String token = config.text(StoredTokens.ID).orElse("");
      return lifeLeft(token).compareTo(CLOCK_SKEW) > 0 ? token : renew(config);
    }
  }

  private String renew(Section config) throws IOException {
    String refreshToken =
        config
            .text(StoredTokens.REFRESH)
            .orElseThrow(() -> cannotRenew("there is no refresh-token; log in again"));
    if (!stored.canBeReplaced()) {
      throw cannotRenew(
          "new tokens cannot be stored in "
              + stored.file()
              + "; make it writable, or use an exec plugin");
    }
    Map<String, String> tokens;
    try {
      tokens = OpenIdIssuer.of(config).redeem(refreshToken);
    } catch (IOException e) {
      throw cannotRenew(String.valueOf(e.getMessage()));
    }
    try {
      stored.replace(tokens);
    } catch (IOException | ConnectionException e) {
      log.warn(
          "The renewed oidc tokens could not be stored, so you may have to log in again: {}",
          e.getMessage());
    }
    return Optional.ofNullable(tokens.get(StoredTokens.ID))
        .orElseThrow(() -> cannotRenew("the issuer sent no id_token; log in again"));
  }

  /** None for what is no JWT. The API server checks the signature. */
  private static Duration lifeLeft(String token) {
    String[] parts = token.split("\\.", -1);
    try {
      String claims =
          parts.length == 3 ? new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8) : "{}";
      return Json.parse(claims).at("exp").plain() instanceof Number expiry
          ? Duration.ofSeconds(expiry.longValue() - Instant.now().getEpochSecond())
          : Duration.ZERO;
    } catch (IllegalArgumentException _) {
      return Duration.ZERO;
    }
  }

  private static CredentialException cannotRenew(String why) {
    return new CredentialException("the oidc id-token has expired and cannot be renewed: " + why);
  }
}
