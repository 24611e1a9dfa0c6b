package io.moraine.format.merge;

import io.moraine.format.merge.Touches.Touch;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.MoraineInternals;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.types.Type;

/** The conflicts that the caller asks for: an isolation level, and declared overwrites. */
final class IsolationRules {
  private final RowChanges ours;
  private final RowChanges theirs;

  IsolationRules(RowChanges ours, RowChanges theirs) {
    this.ours = ours;
    this.theirs = theirs;
  }

  Optional<TableConflict> check(Isolation level) {
    return switch (level) {
      case SNAPSHOT -> Optional.empty();
      case PARTITION -> updatesOfSource().or(this::updatesOfTarget);
      case TABLE ->
          ours.effects().isEmpty() || theirs.effects().isEmpty()
              ? Optional.empty()
              : Optional.of(
                  new TableConflict(
                      Rule.TABLE_ISOLATION,
                      "Both sides changed rows",
                      ours.effects().get(0).step().change(),
                      theirs.effects().get(0).step().change()));
    };
  }

  /** The source's changes land together, so a delete and a later insert are one overwrite. */
  private Optional<TableConflict> updatesOfSource() {
    return candidates(theirs, ours)
        .filter(removal -> theirs.newRowsIn(removal.file().partition()).findAny().isPresent())
        .flatMap(
            removal ->
                ours.newRowsIn(removal.file().partition())
                    .limit(1)
                    .map(
                        addition ->
                            new TableConflict(
                                Rule.PARTITION_ISOLATION,
                                "The source %s in %s, to which the target added rows"
                                    .formatted(
                                        isUpdate(theirs, removal)
                                            ? "updated or overwrote rows"
                                            : "removed rows and added others, which together is an"
                                                + " overwrite,",
                                        removal.file().place()),
                                addition.step().change(),
                                removal.step().change())))
        .findFirst();
  }

  private Optional<TableConflict> updatesOfTarget() {
    return candidates(ours, theirs)
        .filter(removal -> isUpdate(ours, removal))
        .flatMap(
            removal ->
                theirs
                    .newRowsIn(removal.file().partition())
                    .limit(1)
                    .map(
                        addition ->
                            new TableConflict(
                                Rule.PARTITION_ISOLATION,
                                "The target updated or overwrote rows in %s, to which the source added rows"
                                    .formatted(removal.file().place()),
                                removal.step().change(),
                                addition.step().change())))
        .findFirst();
  }

  /** Whether the change that removed rows also added some in that partition. */
  private static boolean isUpdate(RowChanges side, Touch removal) {
    return side.addedFiles()
        .overlapping(removal.file().partition())
        .anyMatch(
            addition ->
                addition.step().change().equals(removal.step().change())
                    && !side.isPureDelete(addition.step()));
  }

  /** One removal for each change and partition where the other side added any file at all. */
  private static Stream<Touch> candidates(RowChanges side, RowChanges other) {
    Set<List<Object>> seen = new HashSet<>();
    return side.removals()
        .all()
        .filter(removal -> seen.add(List.of(removal.step().change(), removal.file().partition())))
        .filter(
            removal ->
                other.addedFiles().overlapping(removal.file().partition()).findAny().isPresent());
  }

  /** Rows that the target added where the source declares that it replaced everything. */
  static Optional<TableConflict> checkReplaced(
      MergeFiles files, RowChanges ours, Expression filter, Schema schema) {
    InclusiveMetricsEvaluator bounds = new InclusiveMetricsEvaluator(schema, filter);
    Set<Integer> columns = Binder.boundReferences(schema.asStruct(), List.of(filter), true);
    // Writers do not agree on the order of UUIDs, so their bounds rule nothing out.
    boolean usesUuids =
        columns.stream().anyMatch(id -> schema.findType(id).typeId() == Type.TypeID.UUID);
    Predicate<TrackedFile> mayMatchBounds =
        file ->
            usesUuids
                || !hasTypesOf(file, schema)
                || !columns.stream().allMatch(id -> files.bounds().areTrusted(file, id))
                || bounds.eval(file.file());
    return ours.addedFiles()
        .all()
        .filter(
            touch ->
                mayMatchBounds.test(touch.file())
                    && mayMatchPartition(touch.file(), filter, schema)
                    && !ours.isPureDelete(touch.step()))
        .findFirst()
        .map(
            touch ->
                new TableConflict(
                    Rule.REPLACES,
                    "The target added rows to %s that the source declares to have replaced, in %s"
                        .formatted(touch.file().place(), touch.file().path()),
                    touch.step().change(),
                    null));
  }

  /** Bounds that the target wrote after widening a column cannot be read as the narrower type. */
  private static boolean hasTypesOf(TrackedFile file, Schema schema) {
    Map<Integer, FieldState> theirs = FieldState.allOf(schema);
    return FieldState.allOf(file.spec().schema()).entrySet().stream()
        .allMatch(
            field ->
                !theirs.containsKey(field.getKey())
                    || field.getValue().isReadableAs(theirs.get(field.getKey()).type()));
  }

  private static boolean mayMatchPartition(TrackedFile file, Expression filter, Schema schema) {
    // The filter is in the source's terms, and the partition's values are in the target's.
    PartitionSpec spec = MoraineInternals.rebind(file.spec(), schema);
    boolean isComparable =
        LayoutMerge.hasSources(spec, schema)
            && spec.partitionType().equals(file.spec().partitionType());
    return !isComparable
        || new Evaluator(spec.partitionType(), Projections.inclusive(spec).project(filter))
            .eval(file.file().partition());
  }
}
