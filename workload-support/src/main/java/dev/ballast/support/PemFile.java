package dev.ballast.support;

import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file of keys or certificates.
 *
 * @param flag the flag that names it, without dashes
 * @param path where it is
 */
public record PemFile(String flag, Path path) {
  private static final int LIMIT = 1 << 20;
  private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";

  /** The file that {@code flag} names. */
  public static PemFile of(Flag<String> flag, Flags flags) {
    return new PemFile(flag.name(), Path.of(flags.get(flag)));
  }

  /** Its bytes, one to a character, or an {@link IllegalArgumentException}. */
  public String read() {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(path)) {
      bytes = in.readNBytes(LIMIT + 1);
    } catch (IOException e) {
      throw refusal("cannot be read: " + e);
    }
    if (bytes.length > LIMIT) {
      throw refusal("is over the limit of 1 MiB");
    }
    // PEM readers skip the block behind a byte order mark.
    return new String(bytes, StandardCharsets.ISO_8859_1).replace(BYTE_ORDER_MARK, "");
  }

  /** An error that names the flag and the file. {@code why} must not quote the content. */
  public IllegalArgumentException refusal(String why) {
    return new IllegalArgumentException("--%s=%s %s".formatted(flag, path, why));
  }
}
