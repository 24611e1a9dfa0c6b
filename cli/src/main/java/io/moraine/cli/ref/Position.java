package io.moraine.cli.ref;

import io.moraine.cli.command.Context;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;

/**
 * Where a revision stands.
 *
 * @param type {@code branch}, {@code tag}, or {@code commit} for any other revision
 */
public record Position(String name, String type, String commit) {
  static Position of(Ref ref) {
    return new Position(ref.name(), ref.type() == RefType.BRANCH ? "branch" : "tag", ref.commit());
  }

  public static Position find(Context context, String revision) {
    return context
        .findRef(revision)
        .map(Position::of)
        .orElseGet(
            () -> {
              String commit = context.client().commit(revision).id();
              return new Position(commit, "commit", commit);
            });
  }

  Line label() {
    return switch (type) {
      case "branch" -> Line.of("branch ", Style.BRANCH.of(name));
      case "tag" -> Line.of("tag ", Style.TAG.of(name), " (read-only)");
      default -> Line.of("commit ", Words.commit(commit), " (read-only)");
    };
  }
}
