package dev.ballast.runtime.connection;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import okhttp3.Headers;

/** Decides once where the configuration lives; what it returns reads it afresh at every call. */
record ProfileSource(Map<String, String> environment, Path serviceAccountFolder) {
  static ProfileSource ofThisProcess() {
    return new ProfileSource(
        System.getenv(), Path.of("/var/run/secrets/kubernetes.io/serviceaccount"));
  }

  Supplier<Profile> locate(Connection.Options options) {
    List<Path> files = options.kubeconfig().map(List::of).orElseGet(this::defaultFiles);
    var first = new Kubeconfig(files);
    // The context is pinned: `kubectl config use-context` must not move a running manager.
    Optional<String> context = options.context().or(first::currentContext);
    if (context.isPresent()) {
      if (files.isEmpty()) {
        throw new ConnectionException("--context needs a kubeconfig, and none was found");
      }
      boolean isPipe = !files.stream().allMatch(Files::isRegularFile);
      return () ->
          (isPipe ? first : new Kubeconfig(files)).profile(context.get(), options.master());
    }
    if (options.kubeconfig().isEmpty()
        && first.namesNoCluster()
        && variable("KUBERNETES_SERVICE_HOST").isPresent()) {
      return () -> inCluster(options.master());
    }
    String master =
        options.master().orElseThrow(() -> files.isEmpty() ? noKubeconfig() : first.noContext());
    return () -> Profile.anonymous(master);
  }

  private ConnectionException noKubeconfig() {
    return new ConnectionException(
        variable("KUBECONFIG")
            .map(list -> "no kubeconfig in KUBECONFIG exists: " + list)
            .orElse(
                "no kubeconfig: pass --kubeconfig, set KUBECONFIG, create ~/.kube/config,"
                    + " or run in a pod"));
  }

  private List<Path> defaultFiles() {
    Optional<String> list = variable("KUBECONFIG");
    if (list.isEmpty()) {
      Path home = Path.of(variable("HOME").orElse(System.getProperty("user.home")));
      Path file = home.resolve(".kube/config");
      return Files.exists(file) ? List.of(file) : List.of();
    }
    return Arrays.stream(list.get().split(File.pathSeparator, -1))
        .filter(name -> !name.isEmpty())
        .distinct()
        .map(Path::of)
        .filter(file -> !Files.notExists(file))
        .toList();
  }

  private Profile inCluster(Optional<String> master) {
    String host = variable("KUBERNETES_SERVICE_HOST").orElseThrow();
    String address =
        (host.contains(":") ? "[" + host + "]" : host)
            + ":"
            + variable("KUBERNETES_SERVICE_PORT").orElse("443");
    var token = new User.Fixed(Credential.ofToken(podFile("token"), Optional.empty()));
    return new Profile(
        Endpoint.at(master.orElse(address), podFileIfAny("ca.crt")),
        new User("the pod's service account", token, Headers.of()),
        variable("POD_NAMESPACE")
            .or(() -> podFileIfAny("namespace").map(String::strip))
            .filter(name -> !name.isEmpty())
            .orElse(Profile.DEFAULT_NAMESPACE));
  }

  private Optional<String> podFileIfAny(String name) {
    return Files.exists(serviceAccountFolder.resolve(name))
        ? Optional.of(podFile(name))
        : Optional.empty();
  }

  private String podFile(String name) {
    return ConfigFile.text("the pod's service account file", serviceAccountFolder.resolve(name));
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }
}
