package io.moraine.format.ddl;

/** One change of a table's definition, as typed. */
public record TableEdit(Kind kind, String text) {
  /** What the text holds. */
  public enum Kind {
    /** A column, then optionally {@code first}, {@code before COLUMN} or {@code after COLUMN}. */
    ADD,
    DROP,
    /** {@code COLUMN=NAME} */
    RENAME,
    /** A column's name and its place, as for {@link #ADD}. */
    MOVE,
    /** {@code COLUMN=TYPE} */
    WIDEN,
    OPTIONAL,
    REQUIRED,
    /** {@code COLUMN=TEXT} */
    COMMENT,
    /** {@code COLUMN=VALUE} */
    DEFAULT,
    DROP_DEFAULT,
    /** The first of an alteration replaces the table's terms, and later ones add to it. */
    PARTITION_BY,
    /** Replaces and adds as {@link #PARTITION_BY} does. */
    SORT_BY,
    /** Replaces and adds as {@link #PARTITION_BY} does. */
    KEY,
    /** {@code KEY=VALUE} */
    SET,
    UNSET
  }
}
