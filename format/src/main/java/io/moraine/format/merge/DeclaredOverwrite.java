package io.moraine.format.merge;

import java.util.Optional;
import java.util.UUID;

/**
 * A snapshot that replaced all rows of its table, and says so. Where that removed no file, nothing
 * else in the metadata tells it from an append.
 */
public final class DeclaredOverwrite {
  /** In the snapshot's summary, as {@code true}. */
  public static final String PROPERTY = "moraine.replaces-all";

  private DeclaredOverwrite() {}

  /** Finds rows that one side added and that the other side's overwrite never saw. */
  static Optional<TableConflict> check(RowChanges ours, RowChanges theirs) {
    return overwriteIn(theirs)
        .flatMap(
            overwrite ->
                additionIn(ours).map(addition -> conflict("source", "target", addition, overwrite)))
        .or(
            () ->
                overwriteIn(ours)
                    .flatMap(
                        overwrite ->
                            additionIn(theirs)
                                .map(
                                    addition ->
                                        conflict("target", "source", overwrite, addition))));
  }

  private static Optional<UUID> overwriteIn(RowChanges side) {
    return side.effects().stream()
        .map(Effect::step)
        .filter(step -> Boolean.parseBoolean(step.summary().get(PROPERTY)))
        .map(Step::change)
        .findFirst();
  }

  private static Optional<UUID> additionIn(RowChanges side) {
    return side.addedFiles()
        .all()
        .map(Touches.Touch::step)
        .filter(step -> !side.isPureDelete(step))
        .map(Step::change)
        .findFirst();
  }

  private static TableConflict conflict(String overwriter, String other, UUID ours, UUID theirs) {
    return new TableConflict(
        Rule.REPLACES,
        "The %s overwrote all rows of the table, and the %s added rows"
            .formatted(overwriter, other),
        ours,
        theirs);
  }
}
