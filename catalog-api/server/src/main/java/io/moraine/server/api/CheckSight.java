package io.moraine.server.api;

import io.moraine.client.api.CheckResult;
import io.moraine.client.api.CheckStatus;
import io.moraine.core.Catalog;
import io.moraine.core.access.Access;
import io.moraine.core.access.Privilege;
import io.moraine.core.access.Scope;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.policy.Check;
import io.moraine.versionstore.encoding.Hash;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one caller may see of the checks on one state. A result's message and rows come from the
 * tables that it read, and a reported one may have read any.
 *
 * @param scope what the caller may read of that state
 * @param defined the branch's checks, which say what other table one of them reads
 */
record CheckSight(Access access, String branch, Scope scope, List<Check> defined) {
  private static final String HIDDEN = "The details may concern tables that you may not read";

  /** What follows a missing table's name is the nearest in the whole catalog. */
  private static final Pattern SUGGESTION = Pattern.compile("(?s)(?<= does not exist\\.) .*");

  /** For a state that was published, or else would have come of a source commit. */
  static CheckSight of(Catalog catalog, Access access, String branch, @Nullable Hash source) {
    Scope scope = access.scope(Privilege.READ, branch);
    return new CheckSight(
        access,
        branch,
        source == null ? scope : scope.and(catalog.revisions().sights().scopeAt(access, source)),
        catalog.policies().current().policy().protectionOf(branch).checks());
  }

  List<CheckResult> shown(List<CheckResult> results) {
    return scope.isAll()
        ? results
        : results.stream().map(result -> isOpen(result) ? open(result) : closed(result)).toList();
  }

  private boolean isOpen(CheckResult result) {
    if (result.reporter() != null) {
      return result.reporter().equals(access.principal());
    }
    String table = result.table();
    return table != null
        && covers(table)
        && defined.stream()
            .anyMatch(
                check ->
                    check.name().equals(result.name())
                        && check instanceof Check.BuiltIn builtIn
                        && builtIn.kind().equals(result.kind())
                        && (builtIn.parent() == null
                            || scope.covers(EntryKind.TABLE, builtIn.parent())));
  }

  /** A check that found no table gives its pattern in place of a name. */
  private boolean covers(String table) {
    try {
      return scope.covers(EntryKind.TABLE, Name.parse(table));
    } catch (CatalogException notAName) {
      return false;
    }
  }

  private CheckResult open(CheckResult result) {
    return new CheckResult(
        result.name(),
        result.kind(),
        result.status(),
        result.table(),
        result.count(),
        SUGGESTION.matcher(result.message()).replaceFirst(""),
        result.columns(),
        result.rows(),
        sqlOf(result),
        result.reporter(),
        result.link(),
        result.millis());
  }

  private CheckResult closed(CheckResult result) {
    return new CheckResult(
        result.name(),
        result.kind(),
        result.status(),
        null,
        null,
        result.status() == CheckStatus.PENDING ? whyPending() : HIDDEN,
        List.of(),
        List.of(),
        sqlOf(result),
        result.reporter(),
        null,
        result.millis());
  }

  private String whyPending() {
    return "No result that holds was reported"
        + (mayReport()
            ? ""
            : ", and %s lacks a grant of report on the ref %s"
                .formatted(access.principal(), branch));
  }

  private boolean mayReport() {
    return !access.scope(Privilege.REPORT, branch).isEmpty();
  }

  /** Whoever may report has to see the query in order to run it. */
  private @Nullable String sqlOf(CheckResult result) {
    return mayReport() ? result.sql() : null;
  }
}
