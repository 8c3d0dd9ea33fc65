package dev.ballast.runtime.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a kubeconfig, token, certificate or key. */
public final class ConfigFile {
  static final int LIMIT_MIB = 8;
  static final int LIMIT = LIMIT_MIB << 20;

  private ConfigFile() {}

  /** The text of {@code file}; {@code what} names it in a {@link ConnectionException}. */
  public static String text(String what, Path file) {
    return new String(bytes(what, file), UTF_8);
  }

  /** A kubeconfig may also be UTF-16, as PowerShell saves it. */
  static String kubeconfig(Path file) {
    try {
      return new UnicodeReader(new ByteArrayInputStream(bytes("kubeconfig", file)))
          .readAllAsString();
    } catch (IOException e) {
      throw new ConnectionException(
          "kubeconfig " + file + ": not valid YAML or JSON: it is not UTF-8 or UTF-16 text");
    }
  }

  private static byte[] bytes(String what, Path file) {
    String problem;
    try (var in = Files.newInputStream(file)) {
      byte[] content = in.readNBytes(LIMIT + 1);
      if (content.length <= LIMIT) {
        return content;
      }
      problem = "is larger than the limit of " + LIMIT_MIB + " MiB";
    } catch (NoSuchFileException e) {
      problem = "does not exist";
    } catch (AccessDeniedException e) {
      problem = "cannot be read: permission denied";
    } catch (IOException e) {
      problem = "cannot be read: " + e.getMessage();
    }
    throw new ConnectionException(what + " " + file + " " + problem);
  }
}
