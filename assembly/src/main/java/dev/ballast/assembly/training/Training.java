package dev.ballast.assembly.training;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.ballast.assembly.Ballast;
import dev.ballast.assembly.command.Invocation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Executors;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import okio.ByteString;

/**
 * Starts the manager against a {@link StandIn}, so that the JVM can record the classes that a start
 * needs and keep them loaded and linked in its ahead-of-time cache. It touches no cluster.
 */
public final class Training {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
  private static final int LIMIT_SECONDS = 60;

  /** What a real start needs and the stand-in, which speaks HTTP/1.1, cannot bring about. */
  private static final String UNREACHED =
      "(okhttp3/internal/(http2|concurrent)|dev/ballast/(api|runtime))/.*\\.class";

  private Training() {}

  /** Exits with 0 once the manager has done some work. */
  public static void main(String[] arguments)
      throws IOException, InterruptedException, ClassNotFoundException {
    Ballast.prepare();
    // The cipher that the manager and a real API server agree on.
    System.setProperty("jdk.tls.server.cipherSuites", "TLS_CHACHA20_POLY1305_SHA256");
    var standIn = new StandIn();
    Path kubeconfig = serve(standIn);
    String[] flags = {
      "--kubeconfig=" + kubeconfig, "--bind-address=127.0.0.1", "--secure-port=" + freePort()
    };
    Thread.ofPlatform()
        .start(() -> {
          if (Invocation.run(flags) != 0) {
            Runtime.getRuntime().halt(1);
          }
        });
    boolean worked = standIn.awaitPod(LIMIT_SECONDS);
    Thread.sleep(Duration.ofSeconds(1)); // Statuses and events follow.
    loadUnreached();
    Files.delete(kubeconfig);
    if (!worked) {
      System.err.println("The manager created no pod within " + LIMIT_SECONDS + " s");
      Runtime.getRuntime().halt(1);
    }
    System.exit(0);
  }

  /** Serves on loopback, and returns a kubeconfig for that. */
  private static Path serve(StandIn standIn) throws IOException {
    HeldCertificate certificate =
        new HeldCertificate.Builder()
            .rsa2048()
            .addSubjectAlternativeName(LOOPBACK.getHostAddress())
            .build();
    var server = HttpsServer.create(new InetSocketAddress(LOOPBACK, 0), 0, "/", standIn);
    server.setHttpsConfigurator(
        new HttpsConfigurator(
            new HandshakeCertificates.Builder().heldCertificate(certificate).build().sslContext()));
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
    String kubeconfig =
        """
        current-context: training
        contexts: [{name: training, context: {cluster: training, user: training}}]
        users: [{name: training, user: {token: training}}]
        clusters:
        - name: training
          cluster:
            server: https://127.0.0.1:%d
            certificate-authority-data: %s
        """
            .formatted(
                server.getAddress().getPort(),
                ByteString.encodeUtf8(certificate.certificatePem()).base64());
    return Files.writeString(Files.createTempFile("ballast-training", ".yaml"), kubeconfig);
  }

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, LOOPBACK)) {
      return socket.getLocalPort();
    }
  }

  private static void loadUnreached() throws IOException, ClassNotFoundException {
    try (var binary = new JarFile(System.getProperty("java.class.path"))) {
      for (JarEntry entry : Collections.list(binary.entries())) {
        if (entry.getName().matches(UNREACHED)) {
          String name = entry.getName().replaceFirst("\\.class$", "").replace('/', '.');
          Class.forName(name, false, Training.class.getClassLoader());
        }
      }
    }
  }
}
