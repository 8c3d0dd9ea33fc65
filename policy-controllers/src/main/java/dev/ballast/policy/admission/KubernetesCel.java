package dev.ballast.policy.admission;

import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.OptionalType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.TypeParamType;
import dev.cel.compiler.CelCompilerBuilder;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.parser.CelMacro;
import dev.cel.parser.CelStandardMacro;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The part of Kubernetes' CEL that types flow through: optional values, string functions and loops
 * with two variables. Any other function may stay undeclared: see {@link TypeChecker}.
 */
final class KubernetesCel {
  private static final CelType STRING = SimpleType.STRING;
  private static final CelType INT = SimpleType.INT;
  private static final CelType KEY = TypeParamType.create("K");
  private static final CelType VALUE = TypeParamType.create("V");
  private static final CelType OPTIONAL = OptionalType.create(VALUE);

  private final List<CelFunctionDecl> functions = new ArrayList<>();

  private KubernetesCel() {}

  /**
   * A compiler that knows all but {@code object}, {@code oldObject}, {@code params} and variables.
   */
  static CelCompilerBuilder compiler() {
    var library = new KubernetesCel();
    library.declareOptionals();
    library.declareStrings();
    return CelCompilerFactory.standardCelCompilerBuilder()
        .setOptions(
            CelOptions.current()
                .enableOptionalSyntax(true)
                .enableHeterogeneousNumericComparisons(true)
                .build())
        .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
        .addMacros(
            loop("all", 2, 3),
            loop("exists", 2, 3),
            loop("existsOne", 2, 3),
            loop("sortBy", 1, 2),
            loop("transformList", 2, 3),
            loop("transformList", 2, 4),
            loop("transformMap", 2, 3),
            loop("transformMap", 2, 4))
        .addFunctionDeclarations(library.functions)
        .addVar("request", SimpleType.DYN)
        .addVar("namespaceObject", SimpleType.DYN)
        .addVar("authorizer", SimpleType.DYN);
  }

  private void declareOptionals() {
    method("hasValue", SimpleType.BOOL, OPTIONAL);
    method("value", VALUE, OPTIONAL);
    method("or", OPTIONAL, OPTIONAL, OPTIONAL);
    method("orValue", VALUE, OPTIONAL, VALUE);
    function("optional.of", OPTIONAL, VALUE);
    function("optional.none", OPTIONAL);
    CelType list = ListType.create(VALUE);
    CelType map = MapType.create(KEY, VALUE);
    function("_[?_]", OPTIONAL, list, INT);
    function("_[?_]", OPTIONAL, map, KEY);
    for (String index : List.of("_[?_]", "_[_]")) {
      function(index, OPTIONAL, OptionalType.create(list), INT);
      function(index, OPTIONAL, OptionalType.create(map), KEY);
    }
  }

  private void declareStrings() {
    Stream.of("lowerAscii", "upperAscii", "trim").forEach(name -> method(name, STRING, STRING));
    method("split", ListType.create(STRING), STRING, STRING);
    method("replace", STRING, STRING, STRING, STRING);
    method("substring", STRING, STRING, INT);
    method("substring", STRING, STRING, INT, INT);
    method("find", STRING, STRING, STRING);
    method("findAll", ListType.create(STRING), STRING, STRING);
    method("join", STRING, ListType.create(STRING));
    method("join", STRING, ListType.create(STRING), STRING);
    Stream.of("quantity", "url", "ip", "cidr", "semver")
        .forEach(name -> function(name, SimpleType.DYN, STRING));
    Stream.of("isQuantity", "isURL", "isIP", "isCIDR", "isSemver")
        .forEach(name -> function(name, SimpleType.BOOL, STRING));
  }

  private void method(String name, CelType result, CelType... parameters) {
    functions.add(
        CelFunctionDecl.newFunctionDeclaration(
            name,
            CelOverloadDecl.newMemberOverload("k8s_" + functions.size(), result, parameters)));
  }

  private void function(String name, CelType result, CelType... parameters) {
    functions.add(
        CelFunctionDecl.newFunctionDeclaration(
            name,
            CelOverloadDecl.newGlobalOverload("k8s_" + functions.size(), result, parameters)));
  }

  /**
   * A loop that is never run: it only gives its variables their types, and has its body checked.
   */
  private static CelMacro loop(String name, int variables, int arity) {
    return CelMacro.newReceiverMacro(
        name,
        arity,
        (factory, range, arguments) -> {
          List<String> names =
              arguments.subList(0, variables).stream()
                  .map(it -> it.identOrDefault().name())
                  .toList();
          CelExpr body =
              factory.newList(
                  arguments.subList(variables, arity).stream()
                      .map(it -> factory.newGlobalCall("dyn", it))
                      .toList());
          String result = factory.getAccumulatorVarName();
          CelExpr initial = factory.newGlobalCall("dyn", factory.newBoolLiteral(true));
          CelExpr always = factory.newBoolLiteral(true);
          CelExpr outcome = factory.newIdentifier(result);
          return Optional.of(
              variables == 1
                  ? factory.fold(names.getFirst(), range, result, initial, always, body, outcome)
                  : factory.fold(
                      names.getFirst(),
                      names.getLast(),
                      range,
                      result,
                      initial,
                      always,
                      body,
                      outcome));
        });
  }
}
