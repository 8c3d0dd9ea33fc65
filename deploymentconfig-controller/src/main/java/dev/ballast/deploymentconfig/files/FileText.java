package dev.ballast.deploymentconfig.files;

import dev.ballast.api.command.Manifests;
import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.conversion.Conversion;
import dev.ballast.deploymentconfig.yaml.YamlEditor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * A file's content, and how to turn it back into the same bytes.
 *
 * @param mark the byte order mark, or empty
 */
record FileText(String mark, String text, Charset charset) {
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final int MOST_BYTES = 32 << 20;

  /** Reads no more than it takes to know that the file is past the limit of {@link Manifests}. */
  static byte[] bytesOf(InputStream stream) throws IOException {
    return stream.readNBytes(MOST_BYTES + 1);
  }

  static FileText of(byte[] bytes) throws IOException {
    // The reader names the encoding after its first read, which needs only the mark.
    try (var reader = new UnicodeReader(new ByteArrayInputStream(bytes, 0, 3))) {
      var _ = reader.read(new char[0]);
      Charset charset = Charset.forName(reader.getEncoding());
      String text = new String(bytes, charset);
      String mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
      return new FileText(mark, text.substring(mark.length()), charset);
    }
  }

  FileText edited(List<Json> before, List<Json> after) {
    return new FileText(
        mark, YamlEditor.edit(text, before, after, Conversion.MOVED_FIELDS), charset);
  }

  byte[] bytes() {
    return (mark + text).getBytes(charset);
  }
}
