package dev.ballast.runtime.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import javax.net.ssl.HostnameVerifier;
import okhttp3.ConnectionPool;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/**
 * One identity's way to the API server. Tokens, certificates and the kubeconfig itself may rotate
 * while it is open.
 */
public final class Connection implements AutoCloseable {
  private static final Duration TOKEN_DEADLINE = Duration.ofSeconds(30);
  private static final Headers USER_AGENT =
      Headers.of(
          "User-Agent",
          "ballast/"
              + Optional.ofNullable(Connection.class.getPackage().getImplementationVersion())
                  .orElse("dev"));

  /**
   * Without a kubeconfig, the first of these is used: the KUBECONFIG list, ~/.kube/config, the
   * pod's service account, and {@code master} with no credentials.
   */
  public record Options(
      Optional<Path> kubeconfig, Optional<String> context, Optional<String> master) {
    /** The current context of one file. */
    public static Options of(Path kubeconfig) {
      return new Options(Optional.of(kubeconfig), Optional.empty(), Optional.empty());
    }
  }

  /** What the connections of one kubeconfig have in common. */
  private record Shared(
      LiveProfile profile,
      OkHttpClient transport,
      LongSupplier nanoTime,
      Map<String, Connection> accounts) {}

  private final Shared shared;
  private final OkHttpClient http;
  private final HttpUrl server;
  private final String identity;
  private final boolean ownsTransport;

  private Connection(
      Shared shared, Authentication authentication, String identity, boolean ownsTransport) {
    this.shared = shared;
    this.identity = identity;
    this.ownsTransport = ownsTransport;
    http =
        shared
            .transport
            .newBuilder()
            .addInterceptor(authentication)
            .addInterceptor(new RefusedStreams())
            .build();
    server = shared.profile.get().endpoint().server();
  }

  /**
   * Reads the configuration and runs its credential plugin, but sends nothing to the server.
   *
   * @throws ConnectionException if there is no usable configuration
   */
  public static Connection open(Options options) {
    return open(options, ProfileSource.ofThisProcess(), System::nanoTime);
  }

  static Connection open(Options options, ProfileSource source, LongSupplier nanoTime) {
    var profile = new LiveProfile(source.locate(options), nanoTime);
    LiveProfile.Tls tls;
    try {
      tls = profile.tls(profile.credential().get().certificate());
    } catch (CredentialException e) {
      throw new ConnectionException(String.valueOf(e.getMessage()));
    }
    OkHttpClient transport = transport(profile.get().endpoint(), tls, source.environment());
    return new Connection(
        new Shared(profile, transport, nanoTime, new ConcurrentHashMap<>()),
        new Authentication(
            profile,
            profile::credential,
            () -> USER_AGENT.newBuilder().addAll(profile.get().user().impersonation()).build()),
        profile.get().user().describe(),
        true);
  }

  private static OkHttpClient transport(
      Endpoint endpoint, LiveProfile.Tls tls, Map<String, String> environment) {
    var departures = new Departures();
    var client =
        new OkHttpClient.Builder()
            .socketFactory(departures)
            .addNetworkInterceptor(departures)
            .sslSocketFactory(tls.sockets(), tls.trust())
            .connectionSpecs(CipherOrder.SPECS)
            // An HTTP/1.1 proxy needs a connection for each concurrent request.
            .connectionPool(new ConnectionPool(64, 60, TimeUnit.SECONDS))
            .pingInterval(Duration.ofSeconds(15))
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            .retryOnConnectionFailure(false)
            .followRedirects(false);
    Proxies.choose(endpoint, environment).ifPresent(proxy -> Proxies.apply(proxy, client));
    HostnameVerifier standard = client.build().hostnameVerifier();
    return client
        .hostnameVerifier((host, session) ->
            endpoint.insecure() || standard.verify(endpoint.serverName().orElse(host), session))
        .build();
  }

  /** The server's URL. It may have a path, so add segments to it rather than replace them. */
  public HttpUrl server() {
    return server;
  }

  /**
   * A client that authenticates every call, and throws {@link CredentialException} if it cannot. It
   * follows no redirect and repeats no request that may have been carried out. It has no timeouts:
   * give each call its deadline.
   */
  public OkHttpClient http() {
    return http;
  }

  /** Who this is, for messages. */
  public String identity() {
    return identity;
  }

  /** The context's namespace, or the pod's. */
  public String namespace() {
    return shared.profile.get().namespace();
  }

  /** The server's certificate authority as it is configured now; empty if there is none. */
  public byte[] certificateAuthority() {
    return shared.profile.get().endpoint().authority().orElse("").getBytes(UTF_8);
  }

  /**
   * The same server as a service account. The first call requests its token, and creates the
   * account if it is missing.
   */
  public Connection asServiceAccount(String namespace, String name) {
    return shared.accounts.computeIfAbsent(
        "system:serviceaccount:" + namespace + ":" + name,
        account -> {
          var tokens = new ServiceAccountTokens(new JsonApi(this, TOKEN_DEADLINE), namespace, name);
          var credential = new RenewedCredential(tokens, shared.nanoTime);
          var authentication =
              new Authentication(shared.profile, () -> credential, () -> USER_AGENT);
          return new Connection(shared, authentication, account, false);
        });
  }

  /** Drops unanswered calls and idle sockets. Closing a service account's does nothing. */
  @Override
  public void close() {
    if (ownsTransport) {
      http.dispatcher().cancelAll();
      http.connectionPool().evictAll();
    }
  }
}
