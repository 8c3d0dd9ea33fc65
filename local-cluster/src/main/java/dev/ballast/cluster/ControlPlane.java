package dev.ballast.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The etcd and kube-apiserver processes of one cluster, and the files that they start from. */
final class ControlPlane implements AutoCloseable {
  /** The server's port and the users' tokens, for whoever attaches. */
  static final String ACCESS = "access.json";

  static final String AUDIT_LOG = "audit.log";

  private static final String AUDIT_POLICY =
      """
      apiVersion: audit.k8s.io/v1
      kind: Policy
      omitStages: [RequestReceived, ResponseStarted]
      rules:
        - {level: None, users: [admin, "system:apiserver"]}
        - {level: Metadata}
      """;

  private final Path home;
  private final List<String> apiServerCommand;
  private final List<String> etcdCommand;
  private final EtcdData data;
  private TetheredProcess etcd;
  private TetheredProcess apiServer;

  ControlPlane(Path home) throws IOException, GeneralSecurityException {
    this.home = home;
    Path etcdProgram = Programs.find("etcd");
    Path apiServerProgram = Programs.find("kube-apiserver");
    Certificate.generate(home);
    Files.writeString(home.resolve("audit.yaml"), AUDIT_POLICY);

    // All three are held at once, so that they differ.
    try (var clients = freePort();
        var peers = freePort();
        var secure = freePort()) {
      String store = "http://127.0.0.1:" + clients.getLocalPort();
      data = new EtcdData(home, store);
      etcdCommand = etcdCommand(etcdProgram, data.folder(), store, peers.getLocalPort());
      apiServerCommand = apiServerCommand(apiServerProgram, home, store, secure.getLocalPort());
      writeAccess(home, secure.getLocalPort());
    }
    etcd = TetheredProcess.start(etcdCommand, home.resolve("etcd.log"));
    apiServer = TetheredProcess.start(apiServerCommand, home.resolve("kube-apiserver.log"));
  }

  private static ServerSocket freePort() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  private static void writeAccess(Path home, int port) throws IOException {
    var tokens = new EnumMap<User, String>(User.class);
    var lines = new ArrayList<String>();
    for (User user : User.values()) {
      String token = UUID.randomUUID().toString();
      tokens.put(user, token);
      lines.add(user.withToken(token));
    }
    Files.write(home.resolve("tokens.csv"), lines);
    Files.writeString(home.resolve(ACCESS), JsonApi.toJson(Map.of("port", port, "tokens", tokens)));
  }

  private static List<String> etcdCommand(Path program, Path folder, String clients, int peerPort) {
    String peers = "http://127.0.0.1:" + peerPort;
    return List.of(
        program.toString(),
        "--data-dir=" + folder,
        "--unsafe-no-fsync",
        "--listen-client-urls=" + clients,
        "--advertise-client-urls=" + clients,
        "--listen-peer-urls=" + peers,
        "--initial-advertise-peer-urls=" + peers,
        "--initial-cluster=default=" + peers,
        // A lone member waits out one election before it serves.
        "--heartbeat-interval=20",
        "--election-timeout=200",
        // Without it, a watch that names no version times out on etcd 3.4.
        "--experimental-watch-progress-notify-interval=1s");
  }

  private static List<String> apiServerCommand(Path program, Path home, String store, int port) {
    Path certificate = home.resolve(Certificate.PEM);
    Path key = home.resolve(Certificate.KEY);
    return List.of(
        program.toString(),
        "--etcd-servers=" + store,
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--secure-port=" + port,
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.96.0.0/16",
        "--cert-dir=" + home,
        "--tls-cert-file=" + certificate,
        "--tls-private-key-file=" + key,
        "--client-ca-file=" + certificate,
        "--requestheader-client-ca-file=" + certificate,
        "--requestheader-allowed-names=front-proxy",
        "--requestheader-username-headers=X-Remote-User",
        "--token-auth-file=" + home.resolve("tokens.csv"),
        "--authorization-mode=RBAC",
        "--service-account-issuer=https://localhost",
        "--service-account-key-file=" + certificate,
        "--service-account-signing-key-file=" + key,
        // No node controller runs here to lift the taint from a new node.
        "--disable-admission-plugins=TaintNodesByCondition",
        "--audit-policy-file=" + home.resolve("audit.yaml"),
        "--audit-log-path=" + home.resolve(AUDIT_LOG),
        "--audit-log-maxsize=4096");
  }

  synchronized void requireAlive() {
    etcd.requireAlive("etcd");
    apiServer.requireAlive("kube-apiserver");
  }

  synchronized void restartApiServer() {
    apiServer.close();
    apiServer = TetheredProcess.start(apiServerCommand, home.resolve("kube-apiserver.log"));
  }

  synchronized void backUpTo(Path backup) {
    data.copyTo(backup, etcd);
  }

  /** Runs {@code whileDown} when no server answers. */
  synchronized void restore(Path backup, boolean bumpRevision, Runnable whileDown) {
    apiServer.close();
    long last = data.advance();
    etcd.close();
    whileDown.run();
    data.replaceWith(backup);
    etcd = TetheredProcess.start(etcdCommand, home.resolve("etcd.log"));
    Waiting.until("etcd serves its backup", Duration.ofMinutes(1), this::etcdServes);
    if (bumpRevision) {
      data.bumpPast(last);
    }
    restartApiServer();
  }

  private boolean etcdServes() {
    etcd.requireAlive("etcd");
    try {
      return data.advance() > 0;
    } catch (ClusterException _) {
      return false;
    }
  }

  @Override
  public synchronized void close() {
    apiServer.close();
    etcd.close();
  }
}
