package dev.ballast.runtime.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ballast.api.object.Json;
import java.io.Console;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.yaml.snakeyaml.error.YAMLException;

/** A credential plugin: a program that prints an ExecCredential. */
record ExecPlugin(
    List<String> command, Map<String, String> environment, String installHint, boolean interactive)
    implements CredentialSource {
  private static final int PATIENCE_SECONDS = 120;
  private static final Set<String> VERSIONS =
      Set.of("client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1");

  static ExecPlugin of(Section exec, Section cluster) {
    return of(
        exec,
        cluster,
        Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent());
  }

  /** At a {@code terminal}, the plugin may ask for a password. */
  static ExecPlugin of(Section exec, Section cluster, boolean terminal) {
    String program = exec.text("command").orElseThrow(() -> exec.fault("exec has no command"));
    String version =
        exec.text("apiVersion")
            .filter(VERSIONS::contains)
            .orElseThrow(() ->
                exec.fault("exec needs apiVersion client.authentication.k8s.io/v1 or v1beta1"));
    String mode = exec.text("interactiveMode").orElse("IfAvailable");
    boolean interactive = terminal && !mode.equals("Never");
    if (mode.equals("Always") && !terminal) {
      throw exec.fault("exec has interactiveMode Always, but Ballast is not running at a terminal");
    }
    var command = new ArrayList<String>();
    command.add(program.contains("/") ? exec.path("command").orElseThrow().toString() : program);
    command.addAll(exec.texts("args"));
    var environment = new HashMap<String, String>();
    for (Section variable : exec.sections("env")) {
      environment.put(
          variable.text("name").orElseThrow(() -> exec.fault("an exec env entry has no name")),
          variable.text("value").orElse(""));
    }
    var spec = new HashMap<String, Object>(Map.of("interactive", interactive));
    if (exec.flag("provideClusterInfo")) {
      spec.put("cluster", describe(cluster));
    }
    environment.put(
        "KUBERNETES_EXEC_INFO",
        Json.of(Map.of("apiVersion", version, "kind", "ExecCredential", "spec", spec)).toString());
    return new ExecPlugin(command, environment, exec.text("installHint").orElse(""), interactive);
  }

  private static Map<String, Object> describe(Section cluster) {
    var info = new HashMap<String, Object>();
    for (String key : List.of("server", "tls-server-name", "proxy-url")) {
      cluster.text(key).ifPresent(value -> info.put(key, value));
    }
    for (String key : List.of("insecure-skip-tls-verify", "disable-compression")) {
      info.put(key, cluster.flag(key));
    }
    cluster
        .dataOrFile("certificate-authority")
        .map(pem -> Base64.getEncoder().encodeToString(pem.getBytes(UTF_8)))
        .ifPresent(data -> info.put("certificate-authority-data", data));
    for (Section extension : cluster.sections("extensions")) {
      if (extension.text("name").equals(Optional.of("client.authentication.k8s.io/exec"))) {
        extension
            .section("extension")
            .ifPresent(config -> info.put("config", YamlOrJson.toJson(config.fields())));
      }
    }
    return info;
  }

  @Override
  public Credential fetch() throws CredentialException {
    try {
      Json status = YamlOrJson.toJson(YamlOrJson.parse(run())).at("status");
      Optional<String> token = Optional.of(status.at("token").text()).filter(t -> !t.isEmpty());
      Optional<Credential.Pair> pair =
          Optional.of(
                  new Credential.Pair(
                      status.at("clientCertificateData").text(), status.at("clientKeyData").text()))
              .filter(both -> !both.certificate().isEmpty() && !both.key().isEmpty());
      if (!status.exists()) {
        throw fault("did not print a valid ExecCredential");
      }
      if (token.isEmpty() && pair.isEmpty()) {
        throw fault("printed neither a token nor a certificate with its key");
      }
      return new Credential(
          token.map(Credential::bearer),
          pair,
          status
              .at("expirationTimestamp")
              .instant()
              .map(end -> Duration.between(Instant.now(), end)));
    } catch (IllegalArgumentException | YAMLException | ClassCastException e) {
      throw fault("did not print a valid ExecCredential");
    }
  }

  private String run() throws CredentialException {
    Process process = start();
    try {
      var output = new FutureTask<>(() -> process.getInputStream().readNBytes(ConfigFile.LIMIT));
      // A pipe blocks its reader's carrier thread, so this one is not virtual.
      Thread.ofPlatform().daemon().name("exec-plugin").start(output);
      byte[] printed = output.get(PATIENCE_SECONDS, SECONDS);
      if (printed.length == ConfigFile.LIMIT) {
        throw fault("printed more than " + ConfigFile.LIMIT_MIB + " MiB");
      }
      if (!process.waitFor(PATIENCE_SECONDS, SECONDS)) {
        throw new TimeoutException();
      }
      if (process.exitValue() != 0) {
        throw fault("failed with exit code " + process.exitValue());
      }
      return new String(printed, UTF_8);
    } catch (TimeoutException | ExecutionException e) {
      throw fault("gave no answer within " + PATIENCE_SECONDS + " s");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw fault("was interrupted");
    } finally {
      process.destroyForcibly();
    }
  }

  private Process start() throws CredentialException {
    try {
      var builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
      builder.environment().putAll(environment);
      if (interactive) {
        builder.redirectInput(ProcessBuilder.Redirect.INHERIT);
      }
      Process process = builder.start();
      process.getOutputStream().close();
      return process;
    } catch (IOException | IllegalArgumentException e) {
      throw fault(("cannot be started: is it installed and executable? " + installHint).strip());
    }
  }

  private CredentialException fault(String problem) {
    return new CredentialException(this + " " + problem);
  }

  @Override
  public String toString() {
    return "credential plugin " + command.getFirst();
  }
}
