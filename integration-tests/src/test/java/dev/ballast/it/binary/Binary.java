package dev.ballast.it.binary;

import static org.awaitility.Awaitility.await;

import dev.ballast.cluster.TetheredProcess;
import dev.ballast.testkit.Outcome;
import dev.ballast.testkit.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The built binary, running as a manager. */
record Binary(TetheredProcess tether, Path logFile) {
  static final Path PATH = Path.of(System.getProperty("ballast.binary")).normalize();

  /** Runs a command to its end. */
  static Outcome run(TestCluster cluster, String... arguments) {
    return cluster.shell(PATH, "", arguments);
  }

  /** Starts a manager, which ends with the test. */
  static Binary start(TestCluster cluster, Path folder, List<String> flags) throws IOException {
    return start(PATH, cluster, folder, flags);
  }

  static Binary start(Path program, TestCluster cluster, Path folder, List<String> flags)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(flags);
    Path log = Files.createTempFile(folder, "ballast", ".log");
    var binary = new Binary(TetheredProcess.start(command, log), log);
    cluster.afterwards(binary.tether::close);
    return binary;
  }

  static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  String log() throws IOException {
    return Files.readString(logFile);
  }

  void awaitLog(String text) {
    await()
        .failFast(() -> tether.requireAlive("ballast"))
        .until(this::log, log -> log.contains(text));
  }
}
