package dev.ballast.runtime.connection;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import okhttp3.CipherSuite;
import okhttp3.ConnectionSpec;

/**
 * Asks for ChaCha20 before AES. The JVM's quick compiler cannot use the CPU's AES instructions, and
 * without them AES-GCM is several times slower. The API server follows a client that asks so.
 */
final class CipherOrder {
  /** OkHttp's own suites, so a server that allows only AES still has a choice. */
  static final List<ConnectionSpec> SPECS =
      List.of(chaChaFirst(ConnectionSpec.MODERN_TLS), ConnectionSpec.CLEARTEXT);

  private CipherOrder() {}

  private static ConnectionSpec chaChaFirst(ConnectionSpec spec) {
    return new ConnectionSpec.Builder(spec)
        .cipherSuites(
            Objects.requireNonNull(spec.cipherSuites()).stream()
                .sorted(Comparator.comparing(suite -> !suite.javaName().contains("CHACHA20")))
                .toArray(CipherSuite[]::new))
        .build();
  }
}
