package io.moraine.format.merge;

/** Ends a table's merge from deep inside it, with a conflict. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient TableConflict conflict;

  Refusal(TableConflict conflict) {
    super(conflict.message(), null, false, false);
    this.conflict = conflict;
  }

  Refusal(Rule rule, String message) {
    this(TableConflict.of(rule, message));
  }

  TableConflict conflict() {
    return conflict;
  }
}
