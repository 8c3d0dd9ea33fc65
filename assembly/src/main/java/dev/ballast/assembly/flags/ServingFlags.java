package dev.ballast.assembly.flags;

import dev.ballast.api.Flag;
import dev.ballast.runtime.serving.ServingOptions;
import dev.ballast.runtime.serving.ServingOptions.Authentication;
import dev.ballast.runtime.serving.ServingOptions.Authorization;
import dev.ballast.runtime.serving.ServingOptions.RequestHeader;
import dev.ballast.runtime.serving.ServingOptions.Tls;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Upstream's flags for the endpoints, and for who may read them. */
public final class ServingFlags {
  public static final Flag<Integer> PORT =
      Flag.integer("secure-port", 10257, "The port for health and metrics; 0 serves nothing.");
  public static final Flag<Boolean> SKIP_LOOKUP =
      Flag.toggle("authentication-skip-lookup", false, "Do not read client CAs from the cluster.");
  public static final Flag<String> ADDRESS =
      Flag.text("bind-address", "0.0.0.0", "The address to listen on.");
  private static final Flag<Boolean> NO_HTTP2 = Flag.toggle("disable-http2-serving", true, "");

  private static final Flag<String> CERT =
      Flag.text("tls-cert-file", "", "The serving certificate. Without one it is self-signed.");
  private static final Flag<String> KEY = Flag.text("tls-private-key-file", "", "The serving key.");
  private static final Flag<String> CERT_DIR =
      Flag.text("cert-dir", "", "Where to keep the self-signed certificate.");
  private static final Flag<String> SNI =
      Flag.text("tls-sni-cert-key", "", "CERT,KEY[:NAMES] for other host names; may be repeated.");
  private static final Flag<String> MIN_VERSION =
      Flag.text("tls-min-version", "", "The oldest TLS to accept, such as VersionTLS13.");
  private static final Flag<String> CIPHERS =
      Flag.text("tls-cipher-suites", "", "The cipher suites to accept.");

  private static final Flag<String> AUTHENTICATION =
      Flag.text("authentication-kubeconfig", "", "The kubeconfig for TokenReviews, if another.");
  private static final Flag<String> CLIENT_CA =
      Flag.text("client-ca-file", "", "The authority of callers' certificates.");
  private static final Flag<Boolean> TOLERATE_LOOKUP =
      Flag.toggle(
          "authentication-tolerate-lookup-failure",
          false,
          "Go on if the client CAs cannot be read.");
  private static final Flag<Duration> TOKEN_TTL =
      Flag.duration(
          "authentication-token-webhook-cache-ttl", "10s", "How long a TokenReview holds.");

  private static final Flag<String> PROXY_CA =
      Flag.text("requestheader-client-ca-file", "", "The authority of authenticating proxies.");
  private static final Flag<String> PROXY_NAMES =
      Flag.text("requestheader-allowed-names", "", "The proxies' common names; any, if empty.");
  private static final Flag<String> USER_HEADERS =
      Flag.text(
          "requestheader-username-headers", "x-remote-user", "A proxy's headers for the user.");
  private static final Flag<String> UID_HEADERS =
      Flag.text("requestheader-uid-headers", "", "A proxy's headers for the UID.");
  private static final Flag<String> GROUP_HEADERS =
      Flag.text("requestheader-group-headers", "x-remote-group", "A proxy's headers for groups.");
  private static final Flag<String> EXTRA_PREFIXES =
      Flag.text(
          "requestheader-extra-headers-prefix",
          "x-remote-extra-",
          "A proxy's prefixes for extras.");

  private static final Flag<String> AUTHORIZATION =
      Flag.text(
          "authorization-kubeconfig", "", "The kubeconfig for SubjectAccessReviews, if another.");
  private static final Flag<String> OPEN_PATHS =
      Flag.text(
          "authorization-always-allow-paths", "/healthz,/readyz,/livez", "What anyone may read.");
  private static final Flag<Duration> ALLOWED_TTL =
      Flag.duration("authorization-webhook-cache-authorized-ttl", "10s", "How long a yes holds.");
  private static final Flag<Duration> DENIED_TTL =
      Flag.duration("authorization-webhook-cache-unauthorized-ttl", "10s", "How long a no holds.");

  public static final List<Flag<?>> ALL =
      List.of(
          PORT,
          ADDRESS,
          NO_HTTP2,
          CERT,
          KEY,
          CERT_DIR,
          SNI,
          MIN_VERSION,
          CIPHERS,
          AUTHENTICATION,
          CLIENT_CA,
          SKIP_LOOKUP,
          TOLERATE_LOOKUP,
          TOKEN_TTL,
          PROXY_CA,
          PROXY_NAMES,
          USER_HEADERS,
          UID_HEADERS,
          GROUP_HEADERS,
          EXTRA_PREFIXES,
          AUTHORIZATION,
          OPEN_PATHS,
          ALLOWED_TTL,
          DENIED_TTL);

  private ServingFlags() {}

  /** The endpoints, unless the port is 0. */
  public static Optional<ServingOptions> read(GivenFlags flags) {
    if (flags.get(PORT) == 0) {
      return Optional.empty();
    }
    return Optional.of(
        new ServingOptions(
            flags.get(ADDRESS),
            flags.get(PORT),
            tls(flags),
            authentication(flags),
            authorization(flags)));
  }

  private static Tls tls(GivenFlags flags) {
    return new Tls(
        flags.path(CERT),
        flags.path(KEY),
        flags.path(CERT_DIR),
        flags.get(SNI).lines().toList(),
        flags.get(MIN_VERSION),
        flags.list(CIPHERS));
  }

  private static Authentication authentication(GivenFlags flags) {
    var proxy =
        new RequestHeader(
            flags.path(PROXY_CA),
            flags.list(PROXY_NAMES),
            flags.list(USER_HEADERS),
            flags.list(UID_HEADERS),
            flags.list(GROUP_HEADERS),
            flags.list(EXTRA_PREFIXES));
    return new Authentication(
        flags.path(AUTHENTICATION),
        flags.path(CLIENT_CA),
        proxy,
        flags.get(SKIP_LOOKUP),
        flags.get(TOLERATE_LOOKUP),
        flags.get(TOKEN_TTL));
  }

  private static Authorization authorization(GivenFlags flags) {
    return new Authorization(
        flags.path(AUTHORIZATION),
        flags.list(OPEN_PATHS),
        flags.get(ALLOWED_TTL),
        flags.get(DENIED_TTL));
  }
}
