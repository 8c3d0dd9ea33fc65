package dev.ballast.storage.attach;

import java.io.File;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds installed FlexVolume drivers, and runs none. */
final class FlexDrivers {
  private FlexDrivers() {}

  /** The driver {@code vendor/name} is the file {@code vendor~name/name}. */
  static Set<String> in(String directory) {
    return Stream.ofNullable(new File(directory).listFiles())
        .flatMap(Stream::of)
        .filter(folder -> new File(folder, folder.getName().replaceFirst(".*~", "")).isFile())
        .map(folder -> folder.getName().replace('~', '/'))
        .collect(Collectors.toUnmodifiableSet());
  }
}
