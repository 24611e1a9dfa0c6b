package io.moraine.core.revision;

/** The commit properties that say from where a commit took its contents. */
public final class Origins {
  /** The branch for which a preview was made. */
  public static final String PREVIEW_FOR = "preview-for";

  /** A preview's source, where that is not its second parent. */
  public static final String PREVIEW_OF = "preview-of";

  /** The commit that a pick or a rebase made again. */
  public static final String PICKED_FROM = "picked-from";

  /** The commit that a revert undid. */
  public static final String REVERTS = "reverts";

  /** A clone's original, as {@code TABLE@COMMIT}. */
  public static final String CLONED_FROM = "cloned-from";

  /** The catalog from which a commit imported. */
  public static final String IMPORTED_FROM = "imported-from";

  /** The commit of that catalog whose state it has. */
  public static final String IMPORTED_COMMIT = "imported-commit";

  /** What it lacks of that state, a name on each line. */
  public static final String IMPORT_LEFT_OUT = "import-left-out";

  private Origins() {}
}
