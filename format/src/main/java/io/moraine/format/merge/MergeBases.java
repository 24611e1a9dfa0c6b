package io.moraine.format.merge;

import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/** The definitions from which two sides are merged three-way, where no commit holds them. */
public final class MergeBases {
  private MergeBases() {}

  /**
   * Merge bases with what a change did to the definition. If it does not fit them, its result joins
   * them, so that the sides must agree wherever it differs.
   */
  public static List<TableMetadata> advance(List<TableMetadata> bases, TableChange change) {
    TableMetadata before = change.before().metadata().get();
    TableMetadata after = change.after().metadata().get();
    if (MergedTable.isSameDefinition(before, after)) {
      return bases;
    }
    try {
      return bases.stream()
          .map(
              base ->
                  new MergeInput(
                      MergeInput.Purpose.PICK,
                      new MergeInput.Side(base, List.of()),
                      new MergeInput.Side(after, List.of()),
                      List.of(before),
                      List.of(),
                      Isolation.SNAPSHOT))
          .map(
              pick ->
                  new MergedTable(pick, new SchemaMerge(pick, Steps.NONE, Steps.NONE).merge())
                      .definitions())
          .toList();
    } catch (Refusal refusal) {
      return Stream.concat(bases.stream(), Stream.of(after)).toList();
    }
  }
}
