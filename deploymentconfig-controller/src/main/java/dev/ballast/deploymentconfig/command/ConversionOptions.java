package dev.ballast.deploymentconfig.command;

import dev.ballast.api.command.CommandException;
import dev.ballast.deploymentconfig.conversion.Choices;
import dev.ballast.deploymentconfig.conversion.ImageMap;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import org.yaml.snakeyaml.reader.UnicodeReader;
import picocli.CommandLine.Option;

/** The flags that {@code convert} and {@code migrate} share. */
final class ConversionOptions {
  private static final int MOST_BYTES = 8 << 20;

  @Option(
      names = "--image",
      paramLabel = "STREAM:TAG=IMAGE",
      description = "To leave OpenShift: the image that replaces a trigger's tag. Repeatable.")
  List<String> images = new ArrayList<>();

  @Option(
      names = "--image-file",
      paramLabel = "FILE",
      description = "The same, from a file with one STREAM:TAG=IMAGE on each line. Repeatable.")
  List<String> imageFiles = new ArrayList<>();

  @Option(
      names = "--image-triggers",
      description = "To stay on OpenShift: keep triggers, as image.openshift.io/triggers.")
  boolean imageTriggers;

  @Option(
      names = "--pin-images",
      description = "Drop each trigger, and keep the image that it has resolved.")
  boolean pinImages;

  @Option(
      names = "--keep-rollback",
      description = "Have Ballast's Deployment controller roll a failed rollout back.")
  boolean keepRollback;

  Choices choices() {
    var map = new ImageMap();
    images.forEach(mapping -> add(map, mapping, "--image"));
    for (String file : imageFiles) {
      List<String> lines = lines(file);
      for (int i = 0; i < lines.size(); i++) {
        String mapping = lines.get(i).split("#", 2)[0];
        if (!mapping.isBlank()) {
          add(map, mapping, file + ", line " + (i + 1));
        }
      }
    }
    return new Choices(map, imageTriggers, pinImages, keepRollback);
  }

  private static void add(ImageMap map, String mapping, String where) {
    try {
      map.add(mapping);
    } catch (IllegalArgumentException e) {
      throw new CommandException(where + ": " + e.getMessage());
    }
  }

  private static List<String> lines(String file) {
    try (var stream = new FileInputStream(file)) {
      byte[] bytes = stream.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw new CommandException(file + " is larger than the limit of 8 MiB");
      }
      return new UnicodeReader(new ByteArrayInputStream(bytes)).readAllLines();
    } catch (CharacterCodingException _) {
      throw new CommandException(file + " is not UTF-8 text");
    } catch (IOException e) {
      throw new CommandException("cannot read " + e.getMessage());
    }
  }
}
