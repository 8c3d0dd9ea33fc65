package dev.ballast.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RootCaFileTest {
  private static final String PEM =
      "# ours\r\n-----BEGIN CERTIFICATE-----\r\nAAAA\r\n-----END CERTIFICATE-----\r\n";

  @TempDir Path folder;

  private String read(String text) throws IOException {
    return RootCaFile.read(Files.writeString(folder.resolve("ca.pem"), text)).toStringUtf8();
  }

  @Test
  void theFileIsPublishedAsWrittenButForAByteOrderMark() throws IOException {
    assertThat(read(PEM)).isEqualTo(PEM);
    assertThat(read("\uFEFF" + PEM)).isEqualTo(PEM);
  }

  @Test
  void aBadFileIsRefusedWithItsCause() {
    assertThatThrownBy(() -> read("hello")).hasMessageContainingAll("ca.pem", "no PEM certificate");
    assertThatThrownBy(() -> read(PEM + "-----BEGIN EC PRIVATE KEY-----"))
        .hasMessageContaining("private key");
    assertThatThrownBy(() -> read(PEM.repeat(20_000))).hasMessageContaining("1 MiB");
    assertThatThrownBy(() -> RootCaFile.read(folder.resolve("absent")))
        .hasMessageContaining("cannot be read");
  }
}
