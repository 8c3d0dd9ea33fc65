package dev.ballast.assembly.flags;

import static dev.ballast.assembly.flags.Given.flags;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.Result;
import dev.ballast.api.object.Json;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
  private static final Flag<Duration> PERIOD = Flag.duration("namespace-sync-period", "5m", "");

  private static Json page(String... pairs) {
    return Configuration.of(
        flags(pairs),
        List.of(Controller.keyed("c").flags(PERIOD).runs(_ -> _ -> Result.done())),
        "home");
  }

  @ParameterizedTest
  @CsvSource({"5m, 5m0s", "8760h, 8760h0m0s", "61.5s, 1m1.5s", "20s, 20s", "0, 0s", "250ms, 250ms"})
  void aSettingHasUpstreamsNameAndSpelling(String given, String shown) {
    assertThat(
            page("namespace-sync-period=" + given)
                .at(
                    "kubecontrollermanager.config.k8s.io",
                    "NamespaceController",
                    "NamespaceSyncPeriod")
                .text())
        .isEqualTo(shown);
  }

  @Test
  void itShowsWhatIsInForceAndNothingThatCouldBeACredential() {
    Json page = page("drop-in=true", "master=https://me:secret@host", "module-token=secret");
    Json generic = page.at("kubecontrollermanager.config.k8s.io", "Generic");
    assertThat(generic.at("Controllers")).isEqualTo(Json.of(List.of("*")));
    assertThat(generic.at("LeaderElection", "LeaderElect").isTrue()).isTrue();
    assertThat(generic.at("LeaderElection", "ResourceName").text())
        .isEqualTo("kube-controller-manager");
    assertThat(page.toString()).doesNotContain("secret");
  }
}
