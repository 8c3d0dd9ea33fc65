package dev.ballast.policy.certificates.signer;

import dev.ballast.support.PemFile;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A CA's two files, which may be replaced while the manager runs, one after the other. */
final class AuthorityFiles {
  private static final Logger LOG = LoggerFactory.getLogger(AuthorityFiles.class);

  private final PemFile certificate;
  private final PemFile key;
  private Authority lastGood;
  private @Nullable String trouble;

  /** Throws {@link IllegalArgumentException} unless the files are a good pair now. */
  AuthorityFiles(PemFile certificate, PemFile key) {
    this.certificate = certificate;
    this.key = key;
    this.lastGood = Authority.read(certificate, key);
  }

  /** The pair as it is now, or else the last good one. Signing is rare, so each call reads. */
  synchronized Authority current() {
    try {
      lastGood = Authority.read(certificate, key);
      trouble = null;
    } catch (IllegalArgumentException e) {
      if (!Objects.equals(trouble, e.getMessage())) {
        LOG.warn("Signing goes on with the last good CA: {}", e.getMessage());
      }
      trouble = e.getMessage();
    }
    return lastGood;
  }
}
