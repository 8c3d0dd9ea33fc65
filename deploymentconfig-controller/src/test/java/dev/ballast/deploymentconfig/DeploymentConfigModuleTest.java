package dev.ballast.deploymentconfig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.Controller;
import dev.ballast.api.client.Catalog;
import dev.ballast.deploymentconfig.model.Config;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeploymentConfigModuleTest {
  @ParameterizedTest
  @CsvSource({"instantiate, true", "scale, false"})
  void itIsOffByDefaultOnlyWhereOpenShiftServesTheKind(String subresource, boolean off) {
    var entry = new Catalog.Entry(Config.TYPE, Set.of("list"), Set.of("status", subresource));
    var catalog = new Catalog(List.of(Config.TYPE.apiVersion()), Set.of(), List.of(entry));
    Controller<?> controller = new DeploymentConfigModule().controllers().getFirst();
    assertThat(controller.offByDefault().orElseThrow().test(catalog)).isEqualTo(off);
  }
}
