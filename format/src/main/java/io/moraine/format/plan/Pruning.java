package io.moraine.format.plan;

import static java.util.Objects.requireNonNull;

import io.moraine.format.diff.Manifests;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.expressions.ManifestEvaluator;
import org.apache.iceberg.expressions.Not;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.expressions.UnboundTerm;
import org.apache.iceberg.expressions.UnboundTransform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * What a filter says about manifests and files. They are read under the table's current schema, so
 * each predicate is carried over to that by its field id, and decides nothing if it cannot be.
 */
final class Pruning {
  private final TableMetadata table;
  private final Query query;
  private final Schema schema;
  private final Expression exact;
  private final Expression byBounds;
  private final Map<Integer, ManifestEvaluator> manifestTests = new HashMap<>();
  private final Map<Integer, Map<Expression, Optional<ResidualEvaluator>>> residuals =
      new HashMap<>();

  Pruning(TableMetadata table, Query query) {
    this.table = table;
    this.query = query;
    this.schema = requireNonNull(table.schemasById().get(query.schemaId()));
    Expression positive = Expressions.rewriteNot(query.filter());
    this.exact = replaced(positive, leaf -> current(leaf).orElse(Expressions.alwaysTrue()));
    // Iceberg orders UUIDs as signed numbers, and Parquet's statistics as unsigned ones.
    this.byBounds =
        replaced(
            exact,
            leaf ->
                leaf.literals() != null
                        && table.schema().findType(leaf.ref().name()).typeId() == Type.TypeID.UUID
                    ? Expressions.alwaysTrue()
                    : leaf);
  }

  boolean mayMatch(ManifestFile manifest) {
    return Manifests.hasLiveFiles(manifest)
        && manifestTests
            .computeIfAbsent(
                manifest.partitionSpecId(),
                id -> ManifestEvaluator.forRowFilter(byBounds, table.spec(id), true))
            .eval(manifest);
  }

  Expression ofPartitions(ManifestFile manifest) {
    return Projections.inclusive(table.spec(manifest.partitionSpecId())).project(exact);
  }

  Expression ofStatistics() {
    return byBounds;
  }

  /** What the file's partition leaves undecided, in the client's own names and constants. */
  Expression residual(DataFile file) {
    var ofSpec = residuals.computeIfAbsent(file.specId(), id -> new HashMap<>());
    return replaced(
        query.filter(),
        leaf ->
            ofSpec
                .computeIfAbsent(
                    leaf,
                    key ->
                        current(leaf)
                            .map(now -> ResidualEvaluator.of(table.spec(file.specId()), now, true)))
                .map(evaluator -> evaluator.residualFor(file.partition()))
                .filter(
                    rest ->
                        rest.op() == Expression.Operation.TRUE
                            || rest.op() == Expression.Operation.FALSE)
                .orElse(leaf));
  }

  private Optional<Expression> current(UnboundPredicate<?> leaf) {
    Types.NestedField field = leaf.ref().bind(schema.asStruct(), query.isCaseSensitive()).field();
    if (!field.type().equals(table.schema().findType(field.fieldId()))
        || hasOtherScale(leaf, field.type())) {
      return Optional.empty();
    }
    String name = table.schema().findColumnName(field.fieldId());
    UnboundTerm<Object> term =
        leaf.term() instanceof UnboundTransform<?, ?> transformed
            ? transformed(name, transformed)
            : Expressions.ref(name);
    return Optional.of(
        leaf.literals() == null
            ? Expressions.predicate(leaf.op(), term)
            : Expressions.predicate(
                leaf.op(), term, leaf.literals().stream().<Object>map(Literal::value).toList()));
  }

  @SuppressWarnings("unchecked") // Binding checks the constants against the transform's result.
  private static UnboundTerm<Object> transformed(String name, UnboundTransform<?, ?> term) {
    return (UnboundTerm<Object>) Expressions.transform(name, term.transform());
  }

  /** A bucket hashes the unscaled value, so 1.5 and 1.50 lie in different ones. */
  private static boolean hasOtherScale(UnboundPredicate<?> leaf, Type type) {
    return type instanceof Types.DecimalType decimal
        && leaf.literals() != null
        && leaf.literals().stream()
            .anyMatch(
                literal ->
                    literal.value() instanceof CharSequence text
                        && new BigDecimal(text.toString()).scale() != decimal.scale());
  }

  private static Expression replaced(
      Expression filter, Function<UnboundPredicate<?>, Expression> replacement) {
    if (filter instanceof And and) {
      return Expressions.and(replaced(and.left(), replacement), replaced(and.right(), replacement));
    } else if (filter instanceof Or or) {
      return Expressions.or(replaced(or.left(), replacement), replaced(or.right(), replacement));
    } else if (filter instanceof Not not) {
      return Expressions.not(replaced(not.child(), replacement));
    }
    return filter instanceof UnboundPredicate<?> leaf ? replacement.apply(leaf) : filter;
  }
}
