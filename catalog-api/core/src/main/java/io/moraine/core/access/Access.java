package io.moraine.core.access;

import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Glob;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All the grants of one principal, its roles' too. What they do not allow is denied, with {@link
 * ErrorCode#PERMISSION_DENIED} and the grant that is missing.
 *
 * @param principal null for the catalog's own work, and on a server without authentication
 */
public record Access(@Nullable String principal, List<Grant> grants) {
  public static final Access ALL = new Access(null, List.of(Grant.EVERYTHING));

  private static final Grant READ_EVERYTHING = new Grant(Privilege.READ, Grant.ALL_REFS, Name.TOP);

  public Access {
    grants = List.copyOf(grants);
  }

  public boolean holds(Grant wanted) {
    return grants.stream().anyMatch(grant -> grant.includes(wanted));
  }

  public boolean isAdministrator() {
    return grants.contains(Grant.EVERYTHING);
  }

  /** Whether nothing in the catalog is hidden from it. */
  public boolean readsEverything() {
    return holds(READ_EVERYTHING);
  }

  /** Where it has a privilege on a ref, which need not exist. */
  public Scope scope(Privilege privilege, String ref) {
    return Scope.of(
        grants.stream()
            .filter(grant -> grant.privilege().includes(privilege) && grant.refs().matches(ref))
            .map(Grant::namespace));
  }

  /** What it may read on every ref, and so at every commit. */
  public Scope scopeEverywhere() {
    return Scope.of(
        grants.stream()
            .filter(
                grant ->
                    grant.includes(new Grant(Privilege.READ, Grant.ALL_REFS, grant.namespace())))
            .map(Grant::namespace));
  }

  public void requireToReadEverything() {
    require(READ_EVERYTHING);
  }

  public void require(Grant wanted) {
    if (!holds(wanted)) {
      throw denial(wanted);
    }
  }

  public void requireAdministrator() {
    require(Grant.EVERYTHING);
  }

  public void require(Privilege privilege, String ref, Name namespace) {
    if (!scope(privilege, ref).covers(namespace)) {
      throw denial(new Grant(privilege, new Glob(ref), namespace));
    }
  }

  /** Requires a privilege on a ref in some namespace, whichever. */
  public void requireSome(Privilege privilege, String ref) {
    if (scope(privilege, ref).isEmpty()) {
      throw denial("a grant of %s on the ref %s".formatted(privilege, ref));
    }
  }

  public CatalogException denial(Grant missing) {
    return denial("the grant " + missing);
  }

  /** The words complete "lacks". */
  public CatalogException denial(String missing) {
    return new CatalogException(
            ErrorCode.PERMISSION_DENIED, "%s lacks %s".formatted(principal, missing))
        .withHint("An administrator gives it with `moraine grant`.");
  }
}
