package dev.ballast.policy.certificates.approver;

import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.policy.certificates.Requests;
import io.kubernetes.client.proto.V1Certificates.CertificateSigningRequestSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The questions whose answer decides whether a requester gets a node's certificate. */
final class AccessReviews {
  static final Kind<Json> KIND =
      Kind.json(
          new ResourceType(
              "authorization.k8s.io", "v1", "SubjectAccessReview", "subjectaccessreviews", false));

  private AccessReviews() {}

  /** The subresources of which the requester needs one, in the order of asking. */
  static List<String> subresources(CertificateSigningRequestSpec spec, String commonName) {
    return spec.getUsername().equals(commonName)
        ? List.of("selfnodeclient", "nodeclient")
        : List.of("nodeclient");
  }

  static Json of(CertificateSigningRequestSpec spec, String subresource) {
    Map<String, List<String>> extra = new TreeMap<>();
    spec.getExtraMap().forEach((key, values) -> extra.put(key, values.getItemsList()));
    ResourceType requests = Requests.KIND.type();
    return Json.EMPTY.with(
        "spec",
        Map.of(
            "user",
            spec.getUsername(),
            "uid",
            spec.getUid(),
            "groups",
            spec.getGroupsList(),
            "extra",
            extra,
            "resourceAttributes",
            Map.of(
                "verb",
                "create",
                "group",
                requests.group(),
                "version",
                "*",
                "resource",
                requests.plural(),
                "subresource",
                subresource)));
  }
}
