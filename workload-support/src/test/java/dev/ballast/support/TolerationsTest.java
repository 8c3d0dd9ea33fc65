package dev.ballast.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubernetes.client.proto.V1.Taint;
import io.kubernetes.client.proto.V1.Toleration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TolerationsTest {
  @ParameterizedTest
  @CsvSource({
    "pool, Equal, gpu, NoSchedule, true",
    "pool, '', gpu, '', true",
    "pool, '', '', '', false",
    "pool, Equal, cpu, NoSchedule, false",
    "pool, Exists, '', NoSchedule, true",
    "pool, Exists, '', NoExecute, false",
    "zone, Exists, '', '', false",
    "'', Exists, '', '', true",
    "pool, Like, gpu, '', false"
  })
  void aTolerationMatchesByKeyValueAndEffect(
      String key, String operator, String value, String effect, boolean tolerates) {
    var taint = Taint.newBuilder().setKey("pool").setValue("gpu").setEffect("NoSchedule");
    var toleration =
        Toleration.newBuilder().setKey(key).setOperator(operator).setValue(value).setEffect(effect);

    assertThat(Tolerations.tolerates(toleration.build(), taint.build())).isEqualTo(tolerates);
  }
}
