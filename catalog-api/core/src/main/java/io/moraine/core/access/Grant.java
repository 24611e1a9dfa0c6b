package io.moraine.core.access;

import io.moraine.core.entry.Name;
import io.moraine.core.revision.Glob;

/**
 * A privilege on the refs that match a pattern.
 *
 * @param namespace it holds there and at any depth below; {@link Name#TOP} is the whole catalog
 */
public record Grant(Privilege privilege, Glob refs, Name namespace) {
  public static final Glob ALL_REFS = new Glob("*");

  /** What the catalog's administrators hold. */
  public static final Grant EVERYTHING = new Grant(Privilege.ADMIN, ALL_REFS, Name.TOP);

  /** Whether it allows all that the other does. */
  public boolean includes(Grant other) {
    // A '?' would match the other pattern's '*', which stands for more than one character.
    boolean includesRefs =
        refs.equals(other.refs)
            || (refs.matches(other.refs.text())
                && (other.refs.isLiteral() || !refs.text().contains("?")));
    return includesRefs
        && privilege.includes(other.privilege)
        && other.namespace.isWithin(namespace);
  }

  /** Such as "write on the ref dev/* in the namespace sales". */
  @Override
  public String toString() {
    return "%s on %s in %s"
        .formatted(
            privilege,
            refs.equals(ALL_REFS) ? "every ref" : "the ref " + refs,
            describe(namespace));
  }

  public static String describe(Name namespace) {
    return namespace.isTop() ? "every namespace" : "the namespace " + namespace;
  }
}
