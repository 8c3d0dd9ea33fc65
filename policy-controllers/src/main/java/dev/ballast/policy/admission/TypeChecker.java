package dev.ballast.policy.admission;

import dev.cel.common.CelIssue;
import dev.cel.common.CelValidationException;
import dev.cel.common.CelValidationResult;
import dev.cel.common.types.CelType;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompiler;
import dev.cel.compiler.CelCompilerBuilder;
import io.kubernetes.client.proto.V1Admissionregistration.ValidatingAdmissionPolicySpec;
import io.kubernetes.client.proto.V1Admissionregistration.Validation;
import io.kubernetes.client.proto.V1Admissionregistration.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Checks a policy's validations against the schemas of its kinds.
 *
 * <p>The server has compiled each expression already, with untyped objects and all of Kubernetes'
 * functions. So whatever this checker finds with untyped objects is its own ignorance, and only a
 * fault that appears once they are typed draws a warning.
 */
final class TypeChecker {
  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final Pattern CANDIDATES = Pattern.compile(" \\(candidates: .*");
  private static final int MOST_FAULTS = 10;
  private static final int LONGEST_FAULT = 1000;

  private final CelCompiler untyped;
  private final Map<String, CelCompiler> byKind = new LinkedHashMap<>();

  private TypeChecker(
      ValidatingAdmissionPolicySpec policy, List<KindSchema> kinds, Optional<KindSchema> params) {
    var types = new SchemaTypes(words(policy));
    CelType paramsType = params.map(types::of).orElse(SimpleType.DYN);
    untyped = compiler(policy, types, SimpleType.DYN, SimpleType.DYN);
    for (KindSchema kind : kinds) {
      byKind.put(kind.toString(), compiler(policy, types, types.of(kind), paramsType));
    }
  }

  static List<ExpressionWarning> check(
      ValidatingAdmissionPolicySpec policy, List<KindSchema> kinds, Optional<KindSchema> params) {
    var checker = new TypeChecker(policy, kinds, params);
    List<ExpressionWarning> warnings = new ArrayList<>();
    for (int i = 0; i < policy.getValidationsCount(); i++) {
      String field = "spec.validations[" + i + "].";
      Validation validation = policy.getValidations(i);
      checker.check(field + "expression", validation.getExpression()).ifPresent(warnings::add);
      checker
          .check(field + "messageExpression", validation.getMessageExpression())
          .ifPresent(warnings::add);
    }
    return warnings;
  }

  private static Set<String> words(ValidatingAdmissionPolicySpec policy) {
    return Stream.concat(
            policy.getVariablesList().stream().map(Variable::getExpression),
            policy.getValidationsList().stream()
                .flatMap(it -> Stream.of(it.getExpression(), it.getMessageExpression())))
        .flatMap(expression -> WORD.matcher(expression).results())
        .map(MatchResult::group)
        .collect(Collectors.toSet());
  }

  private static CelCompiler compiler(
      ValidatingAdmissionPolicySpec policy, SchemaTypes types, CelType object, CelType params) {
    CelCompilerBuilder builder =
        KubernetesCel.compiler()
            .setTypeProvider(types.provider())
            .addVar("object", object)
            .addVar("oldObject", object)
            .addVar("params", params);
    // Each variable sees those before it.
    for (Variable variable : policy.getVariablesList()) {
      builder.addVar(
          "variables." + variable.getName(),
          typeOf(builder.build().compile(variable.getExpression())));
    }
    return builder.build();
  }

  private static CelType typeOf(CelValidationResult variable) {
    try {
      return variable.getAst().getResultType();
    } catch (CelValidationException _) {
      return SimpleType.DYN;
    }
  }

  private Optional<ExpressionWarning> check(String field, String expression) {
    if (expression.isEmpty()) {
      return Optional.empty();
    }
    Set<Long> ignorance =
        untyped.compile(expression).getErrors().stream()
            .map(CelIssue::getExprId)
            .collect(Collectors.toSet());
    List<String> texts = new ArrayList<>();
    byKind.forEach((kind, compiler) -> {
      CelValidationResult result = compiler.compile(expression);
      String faults =
          result.getErrors().stream()
              .filter(issue -> !ignorance.contains(issue.getExprId()))
              .limit(MOST_FAULTS)
              .map(issue ->
                  CANDIDATES.matcher(issue.toDisplayString(result.getSource())).replaceFirst(""))
              .map(fault -> fault.substring(0, Math.min(fault.length(), LONGEST_FAULT)))
              .collect(Collectors.joining("\n"));
      if (!faults.isEmpty()) {
        texts.add(kind + ": " + faults + "\n");
      }
    });
    return texts.isEmpty()
        ? Optional.empty()
        : Optional.of(new ExpressionWarning(field, String.join("\n", texts)));
  }
}
