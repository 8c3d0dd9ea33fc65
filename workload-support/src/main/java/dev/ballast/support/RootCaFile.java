package dev.ballast.support;

import com.google.protobuf.ByteString;
import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.client.Discovery;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * The certificates that pods trust for the API server, byte for byte: any difference from the stock
 * manager's copy would rewrite every namespace and token Secret at each handover.
 */
public final class RootCaFile {
  /** Names the file. */
  public static final Flag<String> FLAG =
      Flag.text(
          "root-ca-file",
          "",
          "The PEM bundle to publish in each namespace. The default is the kubeconfig's.");

  private RootCaFile() {}

  /** The file that the flag names, else the kubeconfig's certificates, which may be none. */
  public static ByteString of(Flags flags, Discovery discovery) {
    String file = flags.get(FLAG);
    return file.isEmpty()
        ? ByteString.copyFromUtf8(discovery.certificateAuthority())
        : read(Path.of(file));
  }

  /** Throws {@link IllegalArgumentException} if the flag names a file that is unfit to publish. */
  public static void check(Flags flags) {
    if (!flags.get(FLAG).isEmpty()) {
      var _ = read(Path.of(flags.get(FLAG)));
    }
  }

  static ByteString read(Path path) {
    var file = new PemFile(FLAG.name(), path);
    String pem = file.read();
    if (pem.contains("PRIVATE KEY-----")) {
      throw file.refusal("holds a private key, which every pod could then read");
    }
    if (!pem.contains("-----BEGIN CERTIFICATE-----")
        || !pem.contains("-----END CERTIFICATE-----")) {
      throw file.refusal("holds no PEM certificate");
    }
    return ByteString.copyFrom(pem, StandardCharsets.ISO_8859_1);
  }
}
