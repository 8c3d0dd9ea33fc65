import com.google.cloud.tools.jib.api.Containerizer;
import com.google.cloud.tools.jib.api.ImageReference;
import com.google.cloud.tools.jib.api.Jib;
import com.google.cloud.tools.jib.api.JibContainerBuilder;
import com.google.cloud.tools.jib.api.RegistryImage;
import com.google.cloud.tools.jib.api.TarImage;
import com.google.cloud.tools.jib.api.buildplan.AbsoluteUnixPath;
import com.google.cloud.tools.jib.api.buildplan.FileEntriesLayer;
import com.google.cloud.tools.jib.api.buildplan.FilePermissions;
import com.google.cloud.tools.jib.api.buildplan.ImageFormat;
import com.google.cloud.tools.jib.api.buildplan.Platform;
import com.google.cloud.tools.jib.frontend.CredentialRetrieverFactory;

/** Packs each folder in STAGE/layers onto BASE, as two OCI archives. See scripts/image. */
void main(String[] arguments) throws Exception {
  Path stage = Path.of(arguments[0]);
  String base = arguments[1];
  String registry = arguments[2];
  String version = arguments[3];
  Path dist = Path.of(arguments[4]);

  for (String name : List.of("ballast", "kube-controller-manager")) {
    JibContainerBuilder image =
        from(base)
            .setFormat(ImageFormat.OCI)
            .setPlatforms(Set.of(new Platform(architecture(), "linux")))
            .addEnvironmentVariable("PATH", "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin")
            .addLabel("org.opencontainers.image.title", "Ballast")
            .addLabel("org.opencontainers.image.version", version)
            .setEntrypoint("/usr/local/bin/" + name)
            // kubeadm's pod names no user, and only root can read the files that it mounts.
            .setUser(name.equals("ballast") ? "65532:65532" : "0");
    try (var layers = Files.list(stage.resolve("layers"))) {
      for (Path folder : layers.sorted().toList()) {
        image.addFileEntriesLayer(layer(folder));
      }
    }
    String tag = registry + "/" + name + ":" + version;
    Path archive = dist.resolve(name + "-" + version + "-image.tar");
    try {
      image.containerize(
          Containerizer.to(TarImage.at(archive).named(tag))
              .setApplicationLayersCache(stage.resolve("cache")));
    } catch (Exception e) {
      System.err.println("image: cannot build " + tag + " on " + base + ": " + e.getMessage());
      System.exit(1);
    }
    IO.println(archive + " holds " + tag);
  }
}

JibContainerBuilder from(String base) throws Exception {
  if (base.equals("scratch") || base.startsWith("tar://")) {
    return Jib.from(base);
  }
  var credentials = CredentialRetrieverFactory.forImage(ImageReference.parse(base), _ -> {});
  return Jib.from(RegistryImage.named(base).addCredentialRetriever(credentials.dockerConfig()));
}

String architecture() {
  return System.getProperty("os.arch").replace("aarch64", "arm64");
}

/** Files keep their times, because the start-up cache holds that of the binary. */
FileEntriesLayer layer(Path folder) throws IOException {
  var layer = FileEntriesLayer.builder().setName(folder.getFileName().toString());
  try (var tree = Files.walk(folder)) {
    for (Path file : tree.skip(1).toList()) {
      layer.addEntry(
          file,
          AbsoluteUnixPath.get("/" + folder.relativize(file)),
          FilePermissions.fromPosixFilePermissions(Files.getPosixFilePermissions(file)),
          Files.getLastModifiedTime(file).toInstant().truncatedTo(ChronoUnit.SECONDS));
    }
  }
  return layer.build();
}
