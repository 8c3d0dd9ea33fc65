package dev.ballast.api.client;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiExceptionTest {
  @ParameterizedTest
  @CsvSource({"409, ''", "409, Conflict", "409, AlreadyExists", "404, NotFound"})
  void aWebhooksRefusalSaysNothingAboutTheObjectWhicheverCodeItChose(int code, String reason) {
    var refusal =
        new ApiException(code, reason, "admission webhook \"ipam.test\" denied the request: taken");

    assertThat(refusal.isConflict()).isFalse();
    assertThat(refusal.isAlreadyExists()).isFalse();
    assertThat(refusal.isNotFound()).isFalse();
    assertThat(refusal.isTransient()).isFalse();
  }

  @Test
  void theServersOwnAnswersKeepTheirMeaning() {
    assertThat(new ApiException(409, "Conflict", "the object has been modified"))
        .matches(ApiException::isConflict);
    assertThat(new ApiException(409, "AlreadyExists", "pods \"a\" already exists"))
        .matches(it -> it.isAlreadyExists() && !it.isConflict());
    assertThat(new ApiException(404, "NotFound", "pods \"a\" not found"))
        .matches(ApiException::isNotFound);
  }
}
