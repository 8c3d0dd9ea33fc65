package dev.ballast.runtime.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Optional;
import okhttp3.Credentials;
import okhttp3.Headers;

/** A kubeconfig's user: how it proves who it is, and whom it impersonates. */
record User(String name, CredentialSource source, Headers impersonation) {
  static final User ANONYMOUS = new User("anonymous", () -> Credential.NONE, Headers.of());

  /** Credentials that the kubeconfig holds or points to. */
  record Fixed(Credential credential) implements CredentialSource {
    @Override
    public Credential fetch() {
      return credential;
    }
  }

  static User of(String name, Section user, Section cluster) {
    return new User(name, source(name, user, cluster), impersonation(user));
  }

  /** For a plain HTTP server, whose user's credentials are not even read. */
  static User unproven(String name, Section user) {
    return new User(name, ANONYMOUS.source, impersonation(user));
  }

  User withoutCredentials() {
    return new User(name, ANONYMOUS.source, impersonation);
  }

  String describe() {
    String actor = impersonation.get("Impersonate-User");
    return "user \"" + name + "\"" + (actor == null ? "" : " acting as \"" + actor + "\"");
  }

  private static CredentialSource source(String name, Section user, Section cluster) {
    Optional<Credential.Pair> pair =
        user.dataOrFile("client-certificate").map(pem -> new Credential.Pair(pem, key(user)));
    Optional<String> authorization =
        bearer(user).or(() -> user.text("username").map(login -> basic(login, user)));
    var fixed = new Fixed(new Credential(authorization, pair, Optional.empty()));
    Optional<Section> exec = user.section("exec");
    if (authorization.isPresent() || (pair.isPresent() && exec.isPresent())) {
      return fixed;
    }
    return exec.<CredentialSource>map(plugin -> ExecPlugin.of(plugin, cluster))
        .or(() ->
            user.section("auth-provider").map(provider -> OpenIdProvider.of(name, provider, pair)))
        .orElse(fixed);
  }

  private static String key(Section user) {
    return user.dataOrFile("client-key")
        .orElseThrow(() -> user.fault("a client certificate needs client-key or client-key-data"));
  }

  /** The file wins while it can be used. */
  private static Optional<String> bearer(Section user) {
    Optional<String> token = user.text("token");
    try {
      return user.path("tokenFile")
          .map(file -> ConfigFile.text("tokenFile", file))
          .or(() -> token)
          .map(Credential::bearer);
    } catch (ConnectionException unusable) {
      return Optional.of(Credential.bearer(token.orElseThrow(() -> unusable)));
    }
  }

  private static String basic(String name, Section user) {
    return Credentials.basic(name, user.text("password").orElse(""), UTF_8);
  }

  private static Headers impersonation(Section user) {
    var headers = new Headers.Builder();
    user.text("as").ifPresent(name -> add(headers, "Impersonate-User", name, user));
    user.text("as-uid").ifPresent(uid -> add(headers, "Impersonate-Uid", uid, user));
    user.texts("as-groups").forEach(group -> add(headers, "Impersonate-Group", group, user));
    for (Section extra : user.section("as-user-extra").stream().toList()) {
      for (Object key : extra.fields().keySet()) {
        String name = String.valueOf(key);
        String header = "Impersonate-Extra-" + URLEncoder.encode(name, UTF_8).replace("+", "%20");
        extra.texts(name).forEach(value -> add(headers, header, value, user));
      }
    }
    return headers.build();
  }

  private static void add(Headers.Builder headers, String name, String value, Section user) {
    if (value.chars().anyMatch(Character::isISOControl)) {
      throw user.fault("the value for " + name + " holds a control character");
    }
    headers.addUnsafeNonAscii(name, value);
  }
}
