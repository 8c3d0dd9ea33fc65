package dev.ballast.housekeeping.defaults;

import io.kubernetes.client.proto.V1;

/**
 * The certificates that pods trust for the API server, as each namespace gets them.
 *
 * @param pem the certificates; empty if none are known
 */
record RootCa(String pem) {
  private static final String KEY = "ca.crt";
  private static final String DESCRIPTION = "kubernetes.io/description";

  /** The ConfigMap as it should be. Knowing no certificate is no reason to erase one. */
  V1.ConfigMap publishedIn(V1.ConfigMap current) {
    var next = current.toBuilder().clearData();
    next.putData(KEY, pem.isEmpty() ? current.getDataOrDefault(KEY, "") : pem);
    if (current.getMetadata().getAnnotationsOrDefault(DESCRIPTION, "").isEmpty()) {
      next.getMetadataBuilder()
          .putAnnotations(
              DESCRIPTION,
              "The certificates with which pods verify the API server at its in-cluster address.");
    }
    return next.build();
  }
}
