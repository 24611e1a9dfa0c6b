package io.moraine.server.nessie;

import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelException;
import dev.cel.common.CelOptions;
import dev.cel.common.types.SimpleType;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelRuntime;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One request's filter, in the Common Expression Language. It has no operation that builds a longer
 * string or list, so its memory is bounded by its text, and its time is counted at every step.
 */
final class CelFilter {
  private static final int MAX_CHARS = 4096;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_ITERATIONS = 50_000;
  private static final int MAX_REGEX_SIZE = 500;
  private static final Duration MAX_TIME = Duration.ofSeconds(10);
  private static final Set<String> CONCATENATIONS = Set.of("add_string", "add_bytes", "add_list");

  /** By the names of their variables, of which each route has one list. */
  private static final Map<List<String>, Cel> ENVIRONMENTS = new ConcurrentHashMap<>();

  private final CelRuntime.Program program;
  private long leftNanos = MAX_TIME.toNanos();

  CelFilter(String text, List<String> variables) {
    Cel cel = ENVIRONMENTS.computeIfAbsent(variables, CelFilter::environment);
    try {
      CelAbstractSyntaxTree tree = cel.compile(text).getAst();
      if (tree.getReferenceMap().values().stream()
          .flatMap(reference -> reference.overloadIds().stream())
          .anyMatch(CONCATENATIONS::contains)) {
        throw CatalogException.invalid("A filter cannot join strings or lists with '+'");
      }
      program = cel.createProgram(tree);
    } catch (CelException e) {
      throw CatalogException.invalid("The filter is not valid: " + firstLine(e));
    }
  }

  private static Cel environment(List<String> variables) {
    CelBuilder builder =
        CelFactory.plannerCelBuilder()
            .setOptions(
                CelOptions.current()
                    .enableHeterogeneousNumericComparisons(true)
                    .maxExpressionCodePointSize(MAX_CHARS)
                    .maxParseRecursionDepth(MAX_DEPTH)
                    .comprehensionMaxIterations(MAX_ITERATIONS)
                    .maxRegexProgramSize(MAX_REGEX_SIZE)
                    .build())
            .setStandardMacros(
                CelStandardMacro.HAS,
                CelStandardMacro.ALL,
                CelStandardMacro.EXISTS,
                CelStandardMacro.EXISTS_ONE);
    variables.forEach(name -> builder.addVar(name, SimpleType.DYN));
    return builder.build();
  }

  boolean accepts(Map<String, ?> values) {
    long deadline = System.nanoTime() + leftNanos;
    Object result;
    try {
      result = program.trace(values, (expression, value) -> requireTimeUntil(deadline));
    } catch (CelException e) {
      requireTimeUntil(deadline);
      throw CatalogException.invalid("The filter failed: " + firstLine(e));
    }
    leftNanos = deadline - System.nanoTime();
    if (result instanceof Boolean answer) {
      return answer;
    }
    throw CatalogException.invalid("The filter must be true or false");
  }

  private static void requireTimeUntil(long deadlineNanos) {
    if (System.nanoTime() - deadlineNanos > 0) {
      throw new CatalogException(
          ErrorCode.LIMIT_EXCEEDED,
          "The filter took longer than %d seconds".formatted(MAX_TIME.toSeconds()));
    }
  }

  private static String firstLine(CelException failure) {
    return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
  }
}
