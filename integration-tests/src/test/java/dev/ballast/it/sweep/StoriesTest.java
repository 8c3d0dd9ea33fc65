package dev.ballast.it.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.Controller;
import dev.ballast.it.BuiltIn;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StoriesTest {
  /** Each answers a change with one write, which the next reconcile repeats if it was lost. */
  private static final List<String> WRITE_ONCE =
      Stream.of(
              "bootstrap-signer",
              "certificatesigningrequest-approving",
              "certificatesigningrequest-cleaner",
              "certificatesigningrequest-signing",
              "legacy-serviceaccount-token-cleaner",
              "persistentvolume-expander",
              "root-ca-certificate-publisher",
              "serviceaccount",
              "token-cleaner",
              "ttl",
              "ttl-after-finished",
              "validatingadmissionpolicy-status",
              "volumeattributesclass-protection")
          .map(it -> it + "-controller")
          .toList();

  @Test
  void everyControllerHasAStoryOrWritesOnlyOnce() {
    Stream<String> swept = Story.all().stream().flatMap(it -> it.controllers().stream()).distinct();
    assertThat(
            BuiltIn.MODULES.stream().flatMap(it -> it.controllers().stream()).map(Controller::name))
        .containsExactlyInAnyOrderElementsOf(Stream.concat(swept, WRITE_ONCE.stream()).toList());
  }
}
