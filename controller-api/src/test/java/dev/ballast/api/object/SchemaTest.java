package dev.ballast.api.object;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchemaTest {
  record Defaulted(@Schema(defaultValue = "3", minimum = 1) int size) {}

  record BadDefault(@Schema(defaultValue = "many") int size) {}

  record BadPattern(@Schema(pattern = "a") int size) {}

  record Status(List<Condition> conditions) {}

  private static <S extends Record> Json specOf(Class<S> spec) {
    var type = new ResourceType("example.com", "v1", "Site", "sites", true);
    Json version =
        Crd.of(Kind.records(type, spec, Status.class)).at("spec", "versions").list().getFirst();
    return version.at("schema", "openAPIV3Schema", "properties", "spec");
  }

  private static Condition condition(String type, String status, String reason, int second) {
    return new Condition(type, status, reason, "", 1, Instant.ofEpochSecond(second));
  }

  @Test
  void aSpecWhoseFieldsAllHaveDefaultsMayBeLeftOut() {
    Json spec = specOf(Defaulted.class);
    assertThat(spec.at("required").exists()).isFalse();
    assertThat(spec.at("default")).isEqualTo(Json.EMPTY);
    assertThat(spec.at("properties", "size", "default").integer(0)).isEqualTo(3);
    assertThat(spec.at("properties", "size", "minimum").integer(0)).isOne();
  }

  @Test
  void whatDoesNotFitAComponentIsRefusedByName() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> specOf(BadDefault.class))
        .withMessageContaining("the default of BadDefault.size is not JSON");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> specOf(BadPattern.class))
        .withMessageContaining("BadPattern.size is no string");
  }

  @Test
  void aConditionKeepsItsPlaceAndItsTimeMovesOnlyWithItsStatus() {
    Condition other = condition("Other", "True", "Theirs", 1);
    List<Condition> before = other.setIn(condition("Ready", "False", "Waiting", 1).setIn(null));

    assertThat(condition("Ready", "False", "Failing", 2).setIn(before))
        .containsExactly(condition("Ready", "False", "Failing", 1), other);
    assertThat(condition("Ready", "True", "Done", 2).setIn(before))
        .containsExactly(condition("Ready", "True", "Done", 2), other);
  }
}
