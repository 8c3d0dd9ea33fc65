package dev.ballast.policy.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.client.Catalog;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.ResourceType;
import io.kubernetes.client.proto.V1Admissionregistration.ValidatingAdmissionPolicySpec;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypeCheckerTest {
  private static final Json SCHEMAS =
      Json.parse(
          """
          {"Meta": {"type": "object", "properties": {
             "name": {"type": "string"}, "namespace": {"type": "string"},
             "deletionTimestamp": {"type": "string", "format": "date-time"},
             "labels": {"type": "object", "additionalProperties": {"type": "string"}}}},
           "Tree": {"type": "object", "properties": {"leaf": {"type": "boolean"}, "next": {"$ref": "#/components/schemas/Tree"}}},
           "Widget": {"type": "object", "properties": {
             "metadata": {"allOf": [{"$ref": "#/components/schemas/Meta"}]},
             "spec": {"type": "object", "properties": {
               "size": {"type": "integer"}, "ratio": {"type": "number"}, "max-age": {"type": "string", "format": "duration"},
               "port": {"x-kubernetes-int-or-string": true}, "cpu": {"oneOf": [{"type": "string"}, {"type": "number"}]},
               "any": {"x-kubernetes-preserve-unknown-fields": true}, "bag": {"type": "object", "additionalProperties": true},
               "list": {"type": "array", "items": {}}, "tree": {"$ref": "#/components/schemas/Tree"},
               "open": {"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": {"known": {"type": "integer"}}},
               "parts": {"type": "array", "items": {"type": "object", "properties": {"image": {"type": "string"}}}}}}}}}
          """);
  private static final KindSchema WIDGET = kind("Widget");

  private static KindSchema kind(String name) {
    return new KindSchema(
        new ResourceType("example.com", "v1", name, name + "s", true), name, SCHEMAS);
  }

  private static List<ExpressionWarning> check(
      String expression, String message, KindSchema... kinds) {
    var policy = ValidatingAdmissionPolicySpec.newBuilder();
    policy.addVariablesBuilder().setName("spec").setExpression("object.spec");
    policy.addVariablesBuilder().setName("parts").setExpression("variables.spec.parts");
    policy.addVariablesBuilder().setName("faulty").setExpression("object.nope");
    policy.addValidationsBuilder().setExpression(expression).setMessageExpression(message);
    return TypeChecker.check(policy.build(), List.of(kinds), Optional.of(kind("Meta")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "object.spec.size <= 5 && object.spec.ratio < 1 && object.spec.size > 0.5",
        "oldObject == null || params != null && object.spec.size >= oldObject.spec.size",
        "object.metadata.deletionTimestamp != null && object.spec.max__dash__age != null",
        "object.metadata.namespace == object.metadata.__namespace__",
        "object.spec.max__dash__age < duration('1h')",
        "object.spec.port == 80 || object.spec.port == 'http' || object.spec.cpu == '1'",
        "object.spec.any.x.y == object.spec.bag.z && object.spec.list[0].a &&"
            + " object.spec.open.other == 1",
        "object.spec.tree.next.next.leaf",
        "has(object.metadata.labels) && 'a' in object.metadata.labels && object.metadata.labels.a"
            + " == 'b'",
        "object.?metadata.labels[?'a'].orValue('') == 'b' && object.?spec.parts[0].hasValue()",
        "object.?spec.size.optMap(s, s + 1).orValue(0) > 1",
        "variables.parts.all(p, p.image.split(':')[0].lowerAscii().startsWith(params.name))",
        "has(variables.spec) && variables.faulty.anything == 1",
        "object.spec.parts.all(i, p, i < 3 && p.image != '') && object.metadata.labels.exists(k, v,"
            + " k == v)",
        "object.spec.parts.sortBy(p, p.image).size() == object.spec.parts.transformList(i, p,"
            + " p.image).size()",
        "quantity(object.metadata.name).isLessThan(quantity('2Gi')) && url(params.name).getHost()"
            + " == 'a'",
        "sets.contains(object.spec.parts.map(p, p.image), ['a']) && object.metadata.name.split('-',"
            + " 2).size() == 2",
        "authorizer.group('').resource('pods').check('get').allowed() && request.name =="
            + " namespaceObject.metadata.name",
        "'%d'.format([object.spec.size]) != '' &&"
            + " !format.dns1123Label().validate(object.metadata.name).hasValue()",
        "object.spec.parts.map(p, p.image).join(',') == string(object.spec.size) &&"
            + " ip.isCanonical(params.name)",
        "functionOfTomorrow(object.spec).size > 1"
      })
  void aSoundExpressionDrawsNoWarning(String expression) {
    assertThat(check(expression, "", WIDGET)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          object.nope                                    | ERROR: <input>:1:7: undefined field 'nope'
          oldObject.spec.nope                            | undefined field 'nope'
          has(object.spec.nope)                          | undefined field 'nope'
          object.?spec.?nope.hasValue()                  | undefined field 'nope'
          params.nope                                    | undefined field 'nope'
          variables.parts.all(p, p.nope)                 | undefined field 'nope'
          object.spec.parts.all(i, p, p.nope)            | undefined field 'nope'
          quantity(object.spec.nope).isInteger()         | undefined field 'nope'
          functionOfTomorrow(object.spec.nope)           | undefined field 'nope'
          object.spec.size > '1'                         | found no matching overload for '_>_' applied to '(int, string)'
          object.spec.open.known == 'a'                  | found no matching overload for '_==_'
          object.?spec.size.orValue(0) == 'a'            | found no matching overload for '_==_'
          object.spec.size.lowerAscii() == 'a'           | found no matching overload for 'lowerAscii'
          """)
  void aFaultIsNamed(String expression, String fault) {
    assertThat(check(expression, "", WIDGET))
        .singleElement()
        .satisfies(it -> {
          assertThat(it.fieldRef()).isEqualTo("spec.validations[0].expression");
          assertThat(it.warning())
              .startsWith("example.com/v1, Kind=Widget: ERROR")
              .contains(fault)
              .doesNotContain("candidates");
        });
  }

  @Test
  void aMessageIsCheckedTooAndOnlyTheKindsAtFaultAreNamed() {
    assertThat(check("true", "object.name", WIDGET, kind("Meta"), kind("Tree")))
        .singleElement()
        .satisfies(it -> {
          assertThat(it.fieldRef()).isEqualTo("spec.validations[0].messageExpression");
          assertThat(it.warning()).contains("Kind=Widget", "Kind=Tree").doesNotContain("Kind=Meta");
        });
  }

  @Test
  void theFirstTenKindsThatAreNamedOutrightAreChecked() {
    List<ResourceType> types =
        "lkjihgfedcba".chars().mapToObj(it -> kind(Character.toString(it)).type()).toList();
    var catalog =
        new Catalog(
            List.of(),
            Set.of(),
            types.stream().map(it -> new Catalog.Entry(it, Set.of(), Set.of())).toList());
    var policy = ValidatingAdmissionPolicySpec.newBuilder();
    var rule =
        policy
            .getMatchConstraintsBuilder()
            .addResourceRulesBuilder()
            .getRuleWithOperationsBuilder()
            .getRuleBuilder();
    rule.addApiGroups("example.com")
        .addApiVersions("v1")
        .addAllResources(List.of("*", "as/status", "unknown"));
    assertThat(PolicyKinds.matched(policy.build(), catalog)).isEmpty();
    types.forEach(type -> rule.addResources(type.plural()));
    assertThat(PolicyKinds.matched(policy.build(), catalog))
        .isEqualTo(types.reversed().subList(0, 10));
  }
}
