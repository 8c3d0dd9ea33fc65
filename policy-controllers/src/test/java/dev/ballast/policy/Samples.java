package dev.ballast.policy;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.support.PemFile;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;

/** Keys, certificates and objects for tests. */
public final class Samples {
  public static final Instant NOW = Instant.parse("2030-06-15T12:00:00Z");
  public static final KeyPair EC = keys("secp256r1");
  public static final KeyPair RSA = keys("RSA");

  private Samples() {}

  /** {@code type} is RSA, Ed25519 or a curve. */
  public static KeyPair keys(String type) {
    try {
      var generator = KeyPairGenerator.getInstance(type.startsWith("secp") ? "EC" : type);
      if (type.startsWith("secp")) {
        generator.initialize(new ECGenParameterSpec(type));
      } else if (type.equals("RSA")) {
        generator.initialize(2048);
      }
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  private static String algorithm(KeyPair keys) {
    return switch (keys.getPublic().getAlgorithm()) {
      case "RSA" -> "SHA256withRSA";
      case "EC" -> "SHA256withECDSA";
      default -> "Ed25519";
    };
  }

  public static String pem(String label, byte[] der) {
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
        .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der), label);
  }

  public static String pkcs8(KeyPair keys) {
    return pem("PRIVATE KEY", keys.getPrivate().getEncoded());
  }

  public static PemFile file(Path folder, String name, String text) throws IOException {
    return new PemFile(name, Files.writeString(folder.resolve(name + ".pem"), text));
  }

  /** A CA whose key identifier is 1, 2, 3. */
  public static String ca(KeyPair keys, Instant expiry) throws Exception {
    var name = new X500Name("CN=kubernetes");
    return pem(
        "CERTIFICATE",
        new JcaX509v3CertificateBuilder(
                name,
                BigInteger.ONE,
                Date.from(Instant.EPOCH),
                Date.from(expiry),
                name,
                keys.getPublic())
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
            .addExtension(
                Extension.subjectKeyIdentifier,
                false,
                new SubjectKeyIdentifier(new byte[] {1, 2, 3}))
            .build(new JcaContentSignerBuilder(algorithm(keys)).build(keys.getPrivate()))
            .getEncoded());
  }

  /** A PKCS#10 with an attribute for each list of extensions. */
  public static ByteString pkcs10(KeyPair keys, X500Name subject, Extensions... lists)
      throws Exception {
    var builder = new JcaPKCS10CertificationRequestBuilder(subject, keys.getPublic());
    for (Extensions list : lists) {
      builder.addAttribute(PKCSObjectIdentifiers.pkcs_9_at_extensionRequest, list);
    }
    byte[] der =
        builder
            .build(new JcaContentSignerBuilder(algorithm(keys)).build(keys.getPrivate()))
            .getEncoded();
    return ByteString.copyFromUtf8(pem("CERTIFICATE REQUEST", der));
  }

  /** Alternative names of these types: dns, ip, email, uri or dir. */
  public static Extension names(List<String> types) throws IOException {
    Map<String, GeneralName> samples =
        Map.of(
            "dns", new GeneralName(GeneralName.dNSName, "a.example"),
            "ip", new GeneralName(GeneralName.iPAddress, "192.0.2.1"),
            "email", new GeneralName(GeneralName.rfc822Name, "a@example.com"),
            "uri", new GeneralName(GeneralName.uniformResourceIdentifier, "spiffe://example/a"),
            "dir", new GeneralName(new X500Name("O=system:masters")));
    return Extension.create(
        Extension.subjectAlternativeName,
        false,
        new GeneralNames(types.stream().map(samples::get).toArray(GeneralName[]::new)));
  }

  /** The comma-separated items of a table's cell. */
  public static List<String> items(String cell) {
    return cell == null || cell.isBlank() ? List.of() : List.of(cell.strip().split(",\\s*"));
  }

  /** The {@code key=value} items of a table's cell. */
  public static Map<String, String> pairs(String cell) {
    return items(cell).stream()
        .map(item -> item.split("=", 2))
        .collect(Collectors.toMap(it -> it[0], it -> it[1]));
  }

  /** A model, from protobuf's text format. */
  public static <M extends Message> M model(Class<M> type, String text) {
    try {
      return TextFormat.parse(text, type);
    } catch (TextFormat.ParseException e) {
      throw new AssertionError(e);
    }
  }

  /** Flags with these values, and the others at their defaults. */
  public static Flags flags(Map<String, String> given) {
    return new Flags() {
      @Override
      public <T> T get(Flag<T> flag) {
        return flag.parser().apply(given.getOrDefault(flag.name(), flag.fallback()));
      }
    };
  }
}
