package dev.ballast.housekeeping.defaults;

import dagger.Component;
import dev.ballast.api.Controller;
import dev.ballast.api.Flags;
import dev.ballast.api.Term;
import dev.ballast.api.object.Kinds;
import dev.ballast.support.RootCaFile;
import io.kubernetes.client.proto.V1;

/** Declares the controllers that furnish each namespace. */
public final class NamespaceDefaults {
  private static final String PUBLISHER = "root-ca-certificate-publisher-controller";

  @Component(dependencies = Term.class)
  interface Wiring {
    DefaultAccounts accounts();

    RootCaPublisher publisher();
  }

  private NamespaceDefaults() {}

  /** Gives each namespace the service account {@code default}. */
  public static Controller<V1.Namespace> serviceAccounts() {
    return Controller.of("serviceaccount-controller", Kinds.NAMESPACE)
        .alias("serviceaccount")
        .account("service-account-controller")
        .queueName("serviceaccount")
        .watches(DefaultAccounts.CACHED)
        .may(DefaultAccounts.CACHED, "create")
        .runs(term -> wiring(term).accounts());
  }

  /** Gives each namespace the ConfigMap {@code kube-root-ca.crt}. */
  public static Controller<V1.Namespace> rootCa() {
    return Controller.of(PUBLISHER, Kinds.NAMESPACE)
        .alias("root-ca-cert-publisher")
        .account("root-ca-cert-publisher")
        .queueName("root_ca_cert_publisher")
        .watches(RootCaPublisher.CACHED)
        .may(Kinds.CONFIG_MAP, "create", "update")
        .flags(RootCaFile.FLAG)
        .runs(term -> wiring(term).publisher());
  }

  /** Throws {@link IllegalArgumentException} if the publisher's file is unfit to publish. */
  public static void check(String controller, Flags flags) {
    if (controller.equals(PUBLISHER)) {
      RootCaFile.check(flags);
    }
  }

  private static Wiring wiring(Term term) {
    return DaggerNamespaceDefaults_Wiring.builder().term(term).build();
  }
}
