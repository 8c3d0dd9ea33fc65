package dev.ballast.policy.certificates.approver;

import static dev.ballast.policy.Samples.model;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.object.Json;
import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequestSpec;
import org.junit.jupiter.api.Test;

class AccessReviewsTest {
  private static final CertificateSigningRequestSpec SPEC =
      model(
          CertificateSigningRequestSpec.class,
          "username: 'system:node:a' uid: '7' groups: 'system:nodes' extra { key: 'scope' value {"
              + " items: 'x' } }");

  @Test
  void onlyANodesOwnNameCountsAsARenewal() {
    assertThat(AccessReviews.subresources(SPEC, "system:node:a"))
        .containsExactly("selfnodeclient", "nodeclient");
    assertThat(AccessReviews.subresources(SPEC, "system:node:b")).containsExactly("nodeclient");
  }

  @Test
  void aReviewCarriesTheRequestersWholeIdentity() {
    assertThat(AccessReviews.of(SPEC, "nodeclient").at("spec"))
        .isEqualTo(
            Json.parse(
                """
                {"user": "system:node:a", "uid": "7", "groups": ["system:nodes"], "extra": {"scope": ["x"]},
                 "resourceAttributes": {"verb": "create", "group": "certificates.k8s.io", "version": "*",
                   "resource": "certificatesigningrequests", "subresource": "nodeclient"}}
                """));
  }
}
