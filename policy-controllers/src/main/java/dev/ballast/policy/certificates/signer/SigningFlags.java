package dev.ballast.policy.certificates.signer;

import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.policy.certificates.Signer;
import dev.ballast.support.PemFile;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The {@code --cluster-signing} flags: one CA for all signers, or one for each. */
public final class SigningFlags {
  static final Flag<Duration> DURATION =
      Flag.duration(
          "cluster-signing-duration", "8760h0m0s", "The longest life of a signed certificate.");

  private static final Pair SHARED = Pair.of("", "all four signers");
  private static final List<Pair> OWN = Stream.of(Signer.values()).map(SigningFlags::own).toList();

  private record Pair(Flag<String> certificate, Flag<String> key) {
    static Pair of(String infix, String user) {
      String prefix = "cluster-signing-" + infix;
      return new Pair(
          Flag.text(prefix + "cert-file", "", "The PEM certificate of the CA for " + user + "."),
          Flag.text(prefix + "key-file", "", "The PEM private key of the CA for " + user + "."));
    }

    boolean isUsed(Flags flags) {
      return !flags.get(certificate).isEmpty() || !flags.get(key).isEmpty();
    }

    AuthorityFiles files(Flags flags) {
      if (flags.get(certificate).isEmpty() || flags.get(key).isEmpty()) {
        throw new IllegalArgumentException(
            "--%s and --%s must be given together".formatted(certificate.name(), key.name()));
      }
      return new AuthorityFiles(PemFile.of(certificate, flags), PemFile.of(key, flags));
    }
  }

  private SigningFlags() {}

  private static Pair own(Signer signer) {
    return Pair.of(
        signer.name().toLowerCase(Locale.ROOT).replace('_', '-') + "-", signer.signerName());
  }

  static Flag<?>[] all() {
    Stream<Flag<?>> files = pairs().flatMap(pair -> Stream.of(pair.certificate, pair.key));
    return Stream.concat(files, Stream.of(DURATION)).toArray(Flag<?>[]::new);
  }

  private static Stream<Pair> pairs() {
    return Stream.concat(Stream.of(SHARED), OWN.stream());
  }

  /** Why the flags switch the signer off, if they do. */
  public static Optional<String> skipped(Flags flags) {
    return pairs().anyMatch(pair -> pair.isUsed(flags))
        ? Optional.empty()
        : Optional.of("--" + SHARED.certificate.name() + " is not set");
  }

  /** Throws {@link IllegalArgumentException} unless each CA that is named can be read. */
  public static void check(Flags flags) {
    if (!flags.get(DURATION).isPositive()) {
      throw new IllegalArgumentException("--" + DURATION.name() + " must be above zero");
    }
    var _ = authorities(flags);
  }

  /** The files of each signer that has any, read once. */
  static Map<Signer, AuthorityFiles> authorities(Flags flags) {
    if (SHARED.isUsed(flags) && OWN.stream().anyMatch(pair -> pair.isUsed(flags))) {
      throw new IllegalArgumentException(
          "--%s and --%s cannot be mixed with the files of single signers"
              .formatted(SHARED.certificate.name(), SHARED.key.name()));
    }
    AuthorityFiles shared = SHARED.isUsed(flags) ? SHARED.files(flags) : null;
    Map<Signer, AuthorityFiles> authorities = new EnumMap<>(Signer.class);
    for (Signer signer : Signer.values()) {
      if (shared != null) {
        authorities.put(signer, shared);
      } else if (own(signer).isUsed(flags)) {
        authorities.put(signer, own(signer).files(flags));
      }
    }
    return authorities;
  }
}
