package dev.ballast.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StorageModuleTest {
  @ParameterizedTest
  @CsvSource({"'', 0", "shop, 3"})
  void whatWouldMistakeOtherNamespacesDisksForUnusedStaysOffInANarrowedManager(
      String namespaces, int skipped) {
    Flags flags =
        new Flags() {
          @Override
          public <T> T get(Flag<T> flag) {
            return flag.parser()
                .apply(flag.name().equals("watch-namespaces") ? namespaces : flag.fallback());
          }
        };
    var module = new StorageModule();
    assertThat(module.controllers())
        .hasSize(8)
        .filteredOn(it -> module.skipped(it.name(), flags).isPresent())
        .hasSize(skipped);
  }
}
