package dev.ballast.cluster;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds Kubernetes' programs, and fetches them into the user's cache folder when first needed.
 *
 * <p>They come from {@code KUBEBUILDER_ASSETS}, else from conda-forge through micromamba or conda,
 * else from the Kubernetes project's envtest archive. That archive has only the control plane and
 * kubectl, so the last resort for the others is {@code PATH}. {@code BALLAST_KUBERNETES} names
 * another release than the newest, such as 1.32.
 */
public final class Programs {
  private record Packages(String folder, List<String> specs) {}

  private static final String NEWEST = "1.34";
  private static final List<String> IN_ENVTEST = List.of("etcd", "kube-apiserver", "kubectl");

  /** Marks a folder whose installation finished. Any other is installed again. */
  private static final String COMPLETE = ".complete";

  private final Map<String, String> environment;
  private final Consumer<String> progress;

  Programs(Map<String, String> environment, Consumer<String> progress) {
    this.environment = environment;
    this.progress = progress;
  }

  /**
   * The path of {@code etcd}, {@code kube-apiserver}, {@code kube-controller-manager}, {@code
   * kubectl}, {@code oc} or {@code helm}. A download is announced on standard error.
   */
  public static synchronized Path find(String program) {
    return new Programs(System.getenv(), System.err::println).resolve(program);
  }

  Path resolve(String program) {
    Packages packages = packagesOf(program);
    return inAssets(program)
        .or(() -> installed(packages.folder(), program))
        .or(() -> installed(EnvtestArchive.NAME, program).filter(_ -> isNewest()))
        .orElseGet(() -> fetch(program, packages));
  }

  private Packages packagesOf(String program) {
    return switch (program) {
      case "etcd", "kube-apiserver", "kubectl", "kube-controller-manager" ->
          new Packages(
              "kubernetes-" + release(),
              List.of("kubernetes-server=" + release(), "kubernetes-client=" + release(), "etcd"));
      case "oc" -> new Packages("openshift-cli", List.of("openshift-cli"));
      case "helm" -> new Packages("helm-4", List.of("kubernetes-helm=4"));
      default -> throw new IllegalArgumentException("there is no package for " + program);
    };
  }

  private String release() {
    String release = variable("BALLAST_KUBERNETES").orElse(NEWEST);
    if (!release.matches("1\\.\\d+")) {
      throw new ClusterException(
          "BALLAST_KUBERNETES is '%s', which is no release such as 1.33".formatted(release));
    }
    return release;
  }

  private boolean isNewest() {
    return release().equals(NEWEST);
  }

  private Optional<Path> inAssets(String program) {
    Optional<Path> file = variable("KUBEBUILDER_ASSETS").map(folder -> Path.of(folder, program));
    if (file.isPresent() && IN_ENVTEST.contains(program) && !Files.isExecutable(file.get())) {
      throw new ClusterException(
          "KUBEBUILDER_ASSETS is set, but %s is not a program. Correct it, or unset it."
              .formatted(file.get()));
    }
    return file.filter(Files::isExecutable).map(Path::toAbsolutePath);
  }

  private Path fetch(String program, Packages packages) {
    var failures = new ArrayList<String>();
    try {
      Path conda =
          onPath("micromamba")
              .or(() -> onPath("conda"))
              .orElseThrow(() -> new ClusterException("neither micromamba nor conda is on PATH"));
      return install(packages.folder(), program, folder -> create(conda, packages, folder));
    } catch (ClusterException e) {
      failures.add("conda-forge: " + e.getMessage());
    }
    try {
      if (IN_ENVTEST.contains(program) && !isNewest()) {
        throw new ClusterException("only conda-forge has Kubernetes " + release());
      }
      if (IN_ENVTEST.contains(program)) {
        String index = variable("BALLAST_ENVTEST_INDEX").orElse(EnvtestArchive.INDEX);
        return install(EnvtestArchive.NAME, program, new EnvtestArchive(index)::unpack);
      }
      return onPath(program).orElseThrow(() -> new ClusterException("it is not on PATH"));
    } catch (ClusterException e) {
      failures.add("and then: " + e.getMessage());
    }
    throw new ClusterException(
        "cannot get %s. Set KUBEBUILDER_ASSETS to a folder that has it, or install micromamba.%n  %s"
            .formatted(program, String.join("\n  ", failures)));
  }

  private void create(Path conda, Packages packages, Path folder) {
    var command = new ArrayList<>(List.of(conda.toString(), "create", "--yes", "--quiet"));
    command.addAll(List.of("--prefix", folder.toString(), "--override-channels"));
    command.addAll(List.of("--channel", "conda-forge"));
    command.addAll(packages.specs());
    TetheredProcess.run(command, logOf(folder));
  }

  private Path install(String name, String program, Consumer<Path> installer) {
    Path folder = cache().resolve(name);
    try {
      Files.createDirectories(cache());
      try (var lock = FileChannel.open(cache().resolve(name + ".lock"), CREATE, WRITE);
          var _ = lock.lock()) {
        if (installed(name, program).isEmpty()) {
          progress.accept("Fetching " + name + " into " + cache() + " (only the first time)");
          Files.deleteIfExists(logOf(folder));
          TetheredProcess.run(List.of("rm", "-rf", folder.toString()), logOf(folder));
          installer.accept(folder);
          Files.writeString(folder.resolve(COMPLETE), "");
        }
      }
    } catch (IOException e) {
      throw new ClusterException("cannot install into " + folder, e);
    }
    return installed(name, program)
        .orElseThrow(() -> new ClusterException(folder + " has no " + program));
  }

  static Path logOf(Path folder) {
    return Path.of(folder + ".log");
  }

  private Optional<Path> installed(String name, String program) {
    Path folder = cache().resolve(name);
    return Optional.of(folder.resolve("bin").resolve(program))
        .filter(file -> Files.exists(folder.resolve(COMPLETE)) && Files.isExecutable(file));
  }

  private Path cache() {
    String home = variable("HOME").orElse(System.getProperty("user.home"));
    return Path.of(variable("XDG_CACHE_HOME").orElse(home + "/.cache"), "ballast").toAbsolutePath();
  }

  private Optional<Path> onPath(String program) {
    Stream<String> folders =
        variable("PATH").stream().flatMap(Pattern.compile(File.pathSeparator)::splitAsStream);
    return folders
        .map(folder -> Path.of(folder, program))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }
}
