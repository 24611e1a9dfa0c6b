package io.moraine.core.entry;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import java.util.Locale;

/** What an entry is. Tables and views share their names; namespaces have their own. */
public enum EntryKind {
  NAMESPACE(0, "Namespace", ErrorCode.NAMESPACE_NOT_FOUND),
  TABLE(1, "Table", ErrorCode.TABLE_NOT_FOUND),
  VIEW(2, "View", ErrorCode.VIEW_NOT_FOUND);

  private final int code;
  private final String title;
  private final ErrorCode notFoundCode;

  EntryKind(int code, String title, ErrorCode notFoundCode) {
    this.code = code;
    this.title = title;
    this.notFoundCode = notFoundCode;
  }

  int code() {
    return code;
  }

  /** The namespace whose grants decide about an entry of this kind: a namespace's is itself. */
  public Name namespaceOf(Name name) {
    return this == NAMESPACE || name.isTop() ? name : name.parent();
  }

  public String title() {
    return title;
  }

  /** Worded as Iceberg's own catalogs word it, since clients match on the text. */
  public CatalogException notFound(Name name) {
    return new CatalogException(notFoundCode, "%s does not exist: %s".formatted(title, name));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
