package dev.ballast.assembly.flags;

import static dev.ballast.assembly.flags.Given.flags;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.api.Flag;
import dev.ballast.runtime.serving.ServingOptions;
import java.util.List;
import org.junit.jupiter.api.Test;

class ManagerFlagsTest {
  @Test
  void everyUpstreamFlagThatProtectsTheEndpointsIsHonoured() {
    String[] guards =
        UpstreamFlags.all().stream()
            .map(Flag::name)
            .filter(name -> name.matches("(tls|auth|requestheader|client-ca|cert|secure|bind).*"))
            .map(name -> name + "=0")
            .toArray(String[]::new);

    assertThat(guards).hasSize(23);
    assertThat(ManagerFlags.idle(flags(guards), List.of())).isEmpty();
  }

  @Test
  void aFlagWithNoEffectIsNamedAndItsValueStillChecked() {
    assertThat(
            ManagerFlags.idle(
                flags("cluster-name=a", "profiling=false", "leader-elect=true"), List.of()))
        .containsExactly("cluster-name");
    assertThatThrownBy(() -> ManagerFlags.idle(flags("node-monitor-period=5"), List.of()))
        .hasMessage("--node-monitor-period: '5' is not a duration such as 15s or 1m30s");
  }

  @Test
  void thereIsNoRequestRateUnlessOneIsGiven() {
    assertThat(ManagerFlags.host(flags(), "x").qps()).isZero();
    assertThat(ManagerFlags.host(flags("kube-api-qps=2.5"), "x").qps()).isEqualTo(2.5);
    assertThatThrownBy(() -> ManagerFlags.host(flags("kube-api-qps=NaN"), "x"))
        .hasMessage("--kube-api-qps: 'NaN' is not a number");
  }

  @Test
  void aDryRunRequestsNoToken() {
    GivenFlags given = flags("dry-run=true", "use-service-account-credentials=true");
    assertThat(ManagerFlags.host(given, "x").serviceAccounts()).isFalse();
  }

  @Test
  void theEndpointsHaveTheRuntimesDefaults() {
    ServingOptions serving = ServingFlags.read(flags()).orElseThrow();

    assertThat(serving.tls()).isEqualTo(ServingOptions.Tls.DEFAULT);
    assertThat(serving.authentication()).isEqualTo(ServingOptions.Authentication.DEFAULT);
    assertThat(serving.authorization()).isEqualTo(ServingOptions.Authorization.DEFAULT);
  }

  @Test
  void eachServerNameKeepsItsOwnPairOfFiles() {
    GivenFlags given =
        flags("tls-sni-cert-key=a.crt,a.key", "tls-sni-cert-key=b.crt,b.key:b.example");
    assertThat(ServingFlags.read(given).orElseThrow().tls().sniCertKeys())
        .containsExactly("a.crt,a.key", "b.crt,b.key:b.example");
  }

  @Test
  void aFlagIsGivenEvenWithItsDefaultValue() {
    Flag<Integer> workers = Flag.integer("concurrent-job-syncs", 5, "");
    assertThat(flags("concurrent-job-syncs=5").isGiven(workers)).isTrue();
    assertThat(flags().isGiven(workers)).isFalse();
  }
}
