package io.moraine.core.merge;

import io.moraine.core.entry.EntryKind;
import io.moraine.format.merge.MergeInput.Purpose;
import io.moraine.format.merge.Rule;

/** What a person can do about a conflict. */
final class WaysOut {
  static final String PICK_EARLIER = "Pick that earlier commit first, or merge the whole branch.";

  private WaysOut() {}

  static String of(Rule rule, Purpose purpose, EntryKind kind) {
    if (purpose == Purpose.REVERT && rule != Rule.UNREADABLE) {
      return "Revert the later commit first, leave the %s as it is with --ours, or put its earlier version back whole with --theirs."
          .formatted(kind);
    }
    String remedy =
        switch (rule) {
          case PARTITION_ISOLATION ->
              "If the update need not see the new rows, use --isolation snapshot. Otherwise run it"
                  + " again on a fresh branch";
          case TABLE_ISOLATION ->
              "Use --isolation partition, or run the job again on a fresh branch";
          case REQUIRE_UNCHANGED,
              REPLACES,
              FILE,
              ROWS,
              EQUALITY,
              DYNAMIC_OVERWRITE,
              ROLLBACK,
              REPLACED,
              ROW_LINEAGE,
              RESOLVED,
              PAST_RETENTION,
              UNSUPPORTED ->
              "Run the job again on a fresh branch";
          case KEY -> "Revert one side's insert, or run the job again on a fresh branch";
          case WRITER_OFFSETS -> "Let that writer write to one branch only";
          case UNREADABLE -> "Put the file back and try again";
          case SCHEMA -> "Rename, drop or change the column on one side so that the two agree";
          case DROPPED -> "Drop it on both sides or revert the drop";
          default -> "Make the two sides agree";
        };
    // Taking a side whole reads no manifest, so it could publish the very file that is missing.
    boolean canChooseSide =
        purpose != Purpose.REBASE && rule != Rule.UNREADABLE && rule != Rule.REQUIRE_UNCHANGED;
    return remedy
        + (canChooseSide
            ? ", or keep one side's whole %s with --ours or --theirs.".formatted(kind)
            : ".");
  }
}
