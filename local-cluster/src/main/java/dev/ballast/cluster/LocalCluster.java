package dev.ballast.cluster;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.net.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import okhttp3.CipherSuite;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * A throw-away Kubernetes control plane on loopback: a real etcd and kube-apiserver, with RBAC, the
 * default admission plugins, the aggregation layer and an audit log. It runs no controller. Its
 * processes and its folder go when it is closed, or when the JVM ends, however it ends.
 */
public final class LocalCluster implements AutoCloseable {
  /** Under the JVM's quick compiler, AES is the slower by far. */
  private static final ConnectionSpec QUICK_TLS =
      new ConnectionSpec.Builder(ConnectionSpec.MODERN_TLS)
          .cipherSuites(
              CipherSuite.TLS_CHACHA20_POLY1305_SHA256, CipherSuite.TLS_AES_128_GCM_SHA256)
          .build();

  private record Owned(ScratchFolder folder, ControlPlane plane) {}

  private static final Duration START_LIMIT = Duration.ofMinutes(3);

  private final Path home;
  private final @Nullable Owned owned;
  private final Document access;
  private final Certificate certificate;
  private final String caBundle;
  private final OkHttpClient http;
  private final JsonApi api;

  private LocalCluster(Path home, @Nullable Owned owned)
      throws IOException, GeneralSecurityException {
    this.home = home;
    this.owned = owned;
    access = Document.parse(Files.readString(home.resolve(ControlPlane.ACCESS)));
    certificate = Certificate.read(home);
    caBundle = Base64.getEncoder().encodeToString(Files.readAllBytes(certificateFile()));
    http =
        new OkHttpClient.Builder()
            .sslSocketFactory(certificate.client().getSocketFactory(), certificate.trust())
            .connectionSpecs(List.of(QUICK_TLS, ConnectionSpec.CLEARTEXT))
            .proxy(Proxy.NO_PROXY)
            .connectionPool(new ConnectionPool(32, 1, TimeUnit.MINUTES))
            .readTimeout(Duration.ZERO)
            .build();
    api = new JsonApi(http, server(), token(User.ADMIN));
  }

  /** Starts a cluster, and returns when it is ready. */
  public static LocalCluster start() {
    var folder = new ScratchFolder("ballast-cluster-");
    ControlPlane plane = null;
    try {
      plane = new ControlPlane(folder.path());
      var cluster = new LocalCluster(folder.path(), new Owned(folder, plane));
      cluster.awaitReady(plane);
      return cluster;
    } catch (IOException | GeneralSecurityException | ClusterException e) {
      if (plane != null) {
        plane.close();
      }
      folder.close();
      throw e instanceof ClusterException known
          ? known
          : new ClusterException("cannot start a local cluster", e);
    }
  }

  /** Joins the running cluster whose {@link #home()} this is. Closing leaves it running. */
  public static LocalCluster attach(Path home) {
    try {
      var cluster = new LocalCluster(home.toAbsolutePath(), null);
      cluster.api.get("/version");
      return cluster;
    } catch (IOException | GeneralSecurityException | ClusterException e) {
      throw new ClusterException(home + " is not the folder of a running local cluster", e);
    }
  }

  private void awaitReady(ControlPlane plane) {
    Waiting.until(
        "kube-apiserver is ready",
        START_LIMIT,
        () -> {
          plane.requireAlive();
          try {
            api.get("/readyz");
            api.get("/api/v1/namespaces/default");
            return true;
          } catch (ClusterException _) {
            return false;
          }
        });
  }

  /**
   * Kills the API server, starts another on the same port and data, and waits until it is ready.
   */
  public void restartApiServer() {
    plane().restartApiServer();
    awaitReady(plane());
  }

  /** Copies etcd's data as it is now, for {@link #restore}. The copy goes with the cluster. */
  public Path backUp() {
    try {
      Path backup = Files.createTempDirectory(home, "backup-");
      plane().backUpTo(backup);
      return backup;
    } catch (IOException e) {
      throw new ClusterException("cannot make a folder in " + home, e);
    }
  }

  /**
   * Kills the control plane, puts a backup in place of its data, and starts it again. Each {@link
   * Mirror} then reports that all its objects are gone, and lists again.
   *
   * @param bumpRevision whether versions go on from where they were, as with {@code etcdutl}'s
   *     {@code --bump-revision --mark-compacted}. Without that they go back
   */
  public void restore(Path backup, boolean bumpRevision) {
    if (!Files.isDirectory(backup.resolve("member"))) {
      throw new ClusterException(backup + " is no backup of a local cluster");
    }
    plane().restore(backup, bumpRevision, api.restores::incrementAndGet);
    awaitReady(plane());
  }

  private ControlPlane plane() {
    if (owned == null) {
      throw new ClusterException("only the process that started a cluster can restart its server");
    }
    return owned.plane();
  }

  /** Whether another process started this cluster, which this one therefore cannot restart. */
  public boolean isAttached() {
    return owned == null;
  }

  /** The folder with the cluster's keys, data and logs. */
  public Path home() {
    return home;
  }

  /** The API server's URL. */
  public String server() {
    return LoopbackServer.urlOf(access.number("port"));
  }

  /** The API, as {@link User#ADMIN}. */
  public JsonApi api() {
    return api;
  }

  /** An HTTP client that trusts this cluster and its {@link #serve servers}, with no credential. */
  public OkHttpClient http() {
    return http;
  }

  /** The user's bearer token. */
  public String token(User user) {
    return access.text("tokens", user.name());
  }

  /** The PEM certificate of the API server and of the {@link #serve servers} around it. */
  public Path certificateFile() {
    return home.resolve(Certificate.PEM);
  }

  /** That certificate as a webhook's {@code caBundle} takes it. */
  public String caBundle() {
    return caBundle;
  }

  /** One JSON line for each finished request of everyone but {@link User#ADMIN}. */
  public Path auditLog() {
    return home.resolve(ControlPlane.AUDIT_LOG);
  }

  /** A kubeconfig file for this user. */
  public Path kubeconfig(User user) {
    return kubeconfig(user, server());
  }

  /** A kubeconfig file that reaches the cluster through a {@link #serve served} proxy. */
  public Path kubeconfig(User user, String url) {
    var server = Map.of("server", url, "certificate-authority-data", caBundle);
    var context = Map.of("cluster", "local", "user", user.login());
    var config =
        Map.of(
            "apiVersion",
            "v1",
            "kind",
            "Config",
            "current-context",
            "local",
            "clusters",
            List.of(Map.of("name", "local", "cluster", server)),
            "contexts",
            List.of(Map.of("name", "local", "context", context)),
            "users",
            List.of(Map.of("name", user.login(), "user", Map.of("token", token(user)))));
    String port = url.equals(server()) ? "" : "-" + url.substring(url.lastIndexOf(':') + 1);
    Path file = home.resolve(user.name().toLowerCase(Locale.ROOT) + port + ".kubeconfig");
    try {
      // Moved into place, because another process may be reading it.
      Path draft = Files.createTempFile(home, "kubeconfig", ".tmp");
      return Files.move(Files.writeString(draft, JsonApi.toJson(config)), file, ATOMIC_MOVE);
    } catch (IOException e) {
      throw new ClusterException("cannot write " + file, e);
    }
  }

  /** Creates a namespace, and the default service account without which it would refuse pods. */
  public void createNamespace(String name) {
    api.create("/api/v1/namespaces", Map.of("metadata", Map.of("name", name)));
    api.apply(
        "/api/v1/namespaces/" + name + "/serviceaccounts/default",
        Map.of("apiVersion", "v1", "kind", "ServiceAccount"));
  }

  /** Starts an HTTPS server on loopback that the cluster and its clients trust. */
  public LoopbackServer serve(HttpHandler handler) {
    return new LoopbackServer(certificate.server(), handler);
  }

  @Override
  public void close() {
    http.connectionPool().evictAll();
    if (owned != null) {
      owned.plane().close();
      owned.folder().close();
    }
  }
}
