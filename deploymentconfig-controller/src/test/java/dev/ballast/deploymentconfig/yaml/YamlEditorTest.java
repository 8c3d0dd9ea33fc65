package dev.ballast.deploymentconfig.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.ballast.api.command.Manifests;
import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.model.Samples;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YamlEditorTest {
  private static String edit(String text, String wanted) {
    return YamlEditor.edit(
        text, Samples.documents(text), Samples.documents(wanted), Map.of("from", "to"));
  }

  /** A ¶ ends a line. The second column is both the new value and the text that must result. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '§',
      quoteCharacter = '`',
      textBlock =
          """
          a: 'x' # 🛒¶b: "x"¶c: x                  § a: 'z' # 🛒¶b: "z"¶c: "1e3"
          a: 1¶# above¶b:¶  c: '#' # inside¶d: 2   § a: 1¶# above¶# inside¶d: 2
          s:¶  c: 2¶  # a¶  from: 1 # b           § # a¶# b¶to: 1¶s:¶  c: 2
          - a: 1¶  b: 2                            § - b: 2
          s:¶    t:¶        a: b # c¶    u: 1      § s:¶    t:¶        m:¶            a: b # c¶    u: 1
          s:¶    a: 1¶    z:                       § s:¶    a: 1¶    b:¶        c: 2¶    z:¶        d: 3
          old: # c¶  a: 1¶  b: 2¶                  § new: # c¶  a: 1¶
          a: |¶  text¶¶on: 1¶                      § a: |¶  text¶b: 2¶¶on: 1¶
          a: {b: 1,  c: 2, d: 3}                   § a: {c: 2, e: "${X}", d: 3}
          a: &x {k: v}¶b: *x¶c: *x                 § a: &x {k: v}¶b:¶  m: *x¶c:¶  <<: *x¶  l: w
          a: &x¶  k: v¶b: *x¶c: *x                 § a: &x¶  k: v¶  l: w¶b: *x¶c:¶  k: v
          a: &x {k: v}¶b:¶  <<: *x¶  l: w          § a: &x {k: v}¶b:¶  <<: *x¶  l: w¶  k: z
          a: &x {k: v, j: u}¶b:¶  <<: *x¶  l: w    § a: &x {k: v, j: u}¶b:¶  j: u¶  l: w
          a: &x 1¶b: *x                            § b: 1
          a:   1¶---¶# empty¶---¶a:   2¶...¶       § a:   1¶---¶# empty¶---¶a:   3¶...¶
          {"a\\/b":1,"c":{"d":2}}{"e":[1]}         § {"a\\/b":2,"c":{"m":{"d":2}}}{"e":[2]}
          {¶\t"a" : 1,¶\t"b" : {}¶}                § {¶\t"b" : {¶\t\t"c" : "d"¶\t}¶}
          """)
  void onlyWhatChangesIsWritten(String before, String after) {
    for (String newline : List.of("\n", "\r\n")) {
      String wanted = after.replace("¶", newline);
      assertThat(edit(before.replace("¶", newline), wanted)).isEqualTo(wanted);
    }
  }

  @Test
  void anEditThatWouldChangeAnotherValueIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> edit("a: |\n  no line end", "{a: no line end, b: 1}"))
        .withMessageContaining("cannot be edited safely");
  }

  @Property(tries = 300, seed = "1", edgeCases = EdgeCasesMode.NONE)
  void anyDocumentCanBecomeAnyOther(@ForAll("objects") Json before, @ForAll("objects") Json after) {
    for (String text : List.of(before.toString(), Manifests.print(List.of(before)))) {
      assertThat(
              Samples.documents(YamlEditor.edit(text, List.of(before), List.of(after), Map.of())))
          .containsExactly(after);
    }
  }

  @Provide
  Arbitrary<Json> objects() {
    return mappings(3).map(Json::of);
  }

  private static Arbitrary<Map<String, Object>> mappings(int depth) {
    Arbitrary<Object> values =
        Arbitraries.of(1, true, "", "x", "no", "a: b", "#", "l\nm\n", "${{P}}", "🛒");
    if (depth > 0) {
      Arbitrary<Object> nested = Arbitraries.oneOf(values, mappings(depth - 1).asGeneric());
      values = Arbitraries.oneOf(nested, nested.list().ofMaxSize(2).asGeneric());
    }
    return Arbitraries.maps(Arbitraries.of("a", "b", "on", "k/8"), values).ofMaxSize(3);
  }
}
