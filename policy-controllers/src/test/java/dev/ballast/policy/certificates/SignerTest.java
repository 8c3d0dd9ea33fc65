package dev.ballast.policy.certificates;

import static dev.ballast.policy.Samples.EC;
import static dev.ballast.policy.Samples.NOW;
import static dev.ballast.policy.Samples.RSA;
import static dev.ballast.policy.Samples.items;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.ballast.policy.Samples;
import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequest;
import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequestSpec;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SignerTest {
  private static final X500Name NODE = new X500Name("O=system:nodes,CN=system:node:a");

  private static CertificateSigningRequestSpec spec(
      Signer signer, String subject, String names, String usages) throws Exception {
    Extensions[] extensions =
        names == null
            ? new Extensions[0]
            : new Extensions[] {new Extensions(Samples.names(items(names)))};
    return CertificateSigningRequestSpec.newBuilder()
        .setSignerName(signer.signerName())
        .setRequest(Samples.pkcs10(EC, subject == null ? NODE : new X500Name(subject), extensions))
        .addAllUsages(items(usages))
        .build();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          KUBELET_CLIENT        |          |          | digital signature, client auth
          KUBELET_CLIENT        |          | dir      | client auth, key encipherment, digital signature
          KUBELET_SERVING       |          | dns      | digital signature, server auth
          KUBELET_SERVING       |          | ip       | digital signature, key encipherment, server auth
          KUBE_APISERVER_CLIENT | CN=alice | uri, dns | client auth
          KUBE_APISERVER_CLIENT | O=dev    | email    | client auth, digital signature, key encipherment
          LEGACY_UNKNOWN        | CN=any   | uri      | code signing
          """)
  void aRequestWithinTheRulesPasses(Signer signer, String subject, String names, String usages)
      throws Exception {
    assertThat(signer.validate(spec(signer, subject, names, usages)).publicKey().getEncoded())
        .isEqualTo(EC.getPublic().getEncoded());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CN=system:node:a                                 | organization
          O=system:masters,CN=system:node:a                | organization
          O=System:Nodes,CN=system:node:a                  | organization
          O=system:nodes,O=system:masters,CN=system:node:a | organization
          O=system:nodes+O=system:masters,CN=system:node:a | organization
          O=system:nodes,O=system:nodes,CN=system:node:a   | organization
          O=system:nodes                                   | common name
          O=system:nodes,CN=admin                          | common name
          O=system:nodes,CN=system:node:a,CN=admin         | common name
          """)
  void aKubeletsSubjectMustNameOnlyANode(String subject, String rule) {
    assertThatThrownBy(() ->
            Signer.KUBELET_CLIENT.validate(
                spec(Signer.KUBELET_CLIENT, subject, null, "digital signature, client auth")))
        .hasMessageContaining(rule);
    assertThatThrownBy(() ->
            Signer.KUBELET_SERVING.validate(
                spec(Signer.KUBELET_SERVING, subject, "dns", "digital signature, server auth")))
        .hasMessageContaining(rule);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          KUBELET_CLIENT        | dns        | digital signature, client auth              | not allowed
          KUBELET_CLIENT        | ip         | digital signature, client auth              | not allowed
          KUBELET_CLIENT        | email      | digital signature, client auth              | not allowed
          KUBELET_CLIENT        | uri        | digital signature, client auth              | not allowed
          KUBELET_CLIENT        |            | client auth                                 | must include
          KUBELET_CLIENT        |            | digital signature                           | must include
          KUBELET_CLIENT        |            | digital signature, client auth, server auth | may not include
          KUBELET_SERVING       |            | digital signature, server auth              | is required
          KUBELET_SERVING       | dir        | digital signature, server auth              | is required
          KUBELET_SERVING       | dns, email | digital signature, server auth              | email and URI
          KUBELET_SERVING       | ip, uri    | digital signature, server auth              | email and URI
          KUBELET_SERVING       | dns        | server auth                                 | must include
          KUBELET_SERVING       | dns        | digital signature                           | must include
          KUBELET_SERVING       | dns        | digital signature, server auth, client auth | may not include
          KUBE_APISERVER_CLIENT |            | digital signature                           | must include
          KUBE_APISERVER_CLIENT |            | client auth, server auth                    | may not include
          KUBE_APISERVER_CLIENT |            | client auth, cert sign                      | may not include
          """)
  void oneBrokenRuleIsNamed(Signer signer, String names, String usages, String rule)
      throws Exception {
    var spec = spec(signer, null, names, usages);
    assertThatThrownBy(() -> signer.validate(spec))
        .isInstanceOf(InvalidRequestException.class)
        .hasMessageContaining(rule);
    var request = CertificateSigningRequest.newBuilder().setSpec(spec).build();
    assertThat(RequestExplainer.explain(request, NOW).verdict()).contains("cannot be signed", rule);
  }

  @ParameterizedTest
  @ValueSource(strings = {"RSA", "secp256r1", "secp384r1", "secp521r1", "Ed25519"})
  void everyKeyThatTlsCanUsePassesWithAThousandNames(String type) throws Exception {
    var names = new Extensions(Samples.names(Collections.nCopies(1000, "dns")));

    assertThat(Pkcs10.parse(Samples.pkcs10(Samples.keys(type), NODE, names)).alternativeNames())
        .hasSize(1000);
  }

  @Test
  void aP224KeyIsRefusedByName() throws Exception {
    var provider = new BouncyCastleProvider();
    var generator = KeyPairGenerator.getInstance("EC", provider);
    generator.initialize(224);
    KeyPair keys = generator.generateKeyPair();
    byte[] der =
        new JcaPKCS10CertificationRequestBuilder(NODE, keys.getPublic())
            .build(
                new JcaContentSignerBuilder("SHA256withECDSA")
                    .setProvider(provider)
                    .build(keys.getPrivate()))
            .getEncoded();

    assertThatThrownBy(
            () -> Pkcs10.parse(ByteString.copyFromUtf8(Samples.pem("CERTIFICATE REQUEST", der))))
        .isInstanceOf(InvalidRequestException.class)
        .hasMessageContaining("secp224r1");
  }

  @Test
  void whatReadersCouldSeeDifferentlyIsRefused() throws Exception {
    var twice =
        Samples.pkcs10(
            EC,
            NODE,
            new Extensions(Samples.names(List.of("dns"))),
            new Extensions(Samples.names(List.of("ip"))));
    assertThatThrownBy(() -> Pkcs10.parse(twice)).hasMessageContaining("more than one list");
    var hidden =
        Samples.pkcs10(
            EC, new X500NameBuilder().addRDN(BCStyle.O, new DERBitString(new byte[] {1})).build());
    assertThatThrownBy(() -> Pkcs10.parse(hidden)).hasMessageContaining("is not text");
  }

  @Test
  void aMalformedOrOversizedRequestIsRefused() throws Exception {
    byte[] nested = new byte[100_000];
    for (int i = 0; i < nested.length; i += 2) {
      nested[i] = 0x30;
      nested[i + 1] = (byte) 0x80;
    }
    var stolen = new KeyPair(EC.getPublic(), Samples.keys("secp256r1").getPrivate());
    Map.of(
            "",
            "does not begin",
            Samples.ca(EC, NOW),
            "does not begin",
            Samples.pem("CERTIFICATE REQUEST", nested),
            "cannot be read",
            Samples.pkcs10(stolen, NODE).toStringUtf8(),
            "not signed by its own key",
            "x".repeat(300_000),
            "256 KiB")
        .forEach((text, cause) ->
            assertThatThrownBy(() -> Pkcs10.parse(ByteString.copyFromUtf8(text)))
                .isInstanceOf(InvalidRequestException.class)
                .hasMessageContaining(cause));
  }

  @Property(seed = "1", tries = 200)
  void damageNeverChangesWhomARequestNames(@ForAll long seed) throws Exception {
    var random = new Random(seed);
    ByteString good = Samples.pkcs10(RSA, NODE, new Extensions(Samples.names(List.of("dns"))));
    byte[] der = Base64.getMimeDecoder().decode(good.toStringUtf8().replaceAll("-----.*-----", ""));
    der[random.nextInt(der.length)] ^= (byte) (1 << random.nextInt(8));
    try {
      assertThat(Pkcs10.parse(ByteString.copyFromUtf8(Samples.pem("CERTIFICATE REQUEST", der))))
          .isEqualTo(Pkcs10.parse(good));
    } catch (InvalidRequestException e) {
      assertThat(e).hasMessageContaining("spec.request");
    }
  }
}
