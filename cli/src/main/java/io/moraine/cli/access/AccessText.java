package io.moraine.cli.access;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Words;
import io.moraine.client.api.Grant;
import java.util.List;

/** How the values of these commands are read and shown. */
final class AccessText {
  private AccessText() {}

  /** The text is not repeated, as it may be a token's secret in place of its id. */
  static long id(String typed, String list) {
    if (!typed.matches("[0-9]{1,18}")) {
      throw Failure.usage("ID must be a number", "`moraine %s list` shows them.".formatted(list));
    }
    return Long.parseLong(typed);
  }

  static String subject(Grant grant) {
    return requireNonNullElse(grant.principal(), "role " + grant.role());
  }

  /** Such as "write on etl/* in sales". */
  static String of(Grant grant) {
    return Words.constant(grant.privilege())
        + " on "
        + grant.refs()
        + (grant.namespace() == null ? "" : " in " + grant.namespace());
  }

  static void print(List<Grant> grants, Output output) {
    if (grants.isEmpty()) {
      output.note("There are no grants.");
      return;
    }
    Grid grid = new Grid().header("ID", "SUBJECT", "PRIVILEGE", "REFS", "NAMESPACE");
    grants.forEach(
        grant ->
            grid.row(
                grant.id(),
                subject(grant),
                Words.constant(grant.privilege()),
                grant.refs(),
                requireNonNullElse(grant.namespace(), "(all)")));
    output.lines(grid.lines());
  }
}
