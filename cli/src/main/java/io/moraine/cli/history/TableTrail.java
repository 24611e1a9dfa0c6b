package io.moraine.cli.history;

import io.moraine.cli.command.Failure;
import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.Description;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds what a name stands for at two commits and between them: the table of that name, or else,
 * under another name, the one that has it at either end.
 */
final class TableTrail {
  private final MoraineClient client;
  private final String name;

  /** The tables of that name at the two ends, the later first. */
  private final List<Description> ends = new ArrayList<>();

  private final Map<String, Optional<Description>> named = new HashMap<>();

  TableTrail(MoraineClient client, String name, String from, String to) {
    this.client = client;
    this.name = name;
    for (String commit : List.of(to, from)) {
      named.computeIfAbsent(commit, key -> find(commit, name)).ifPresent(ends::add);
    }
  }

  Optional<Description> at(String commit) {
    Optional<Description> found =
        named.containsKey(commit) ? named.get(commit) : find(commit, name);
    for (Description end : ends) {
      found = found.or(() -> renamed(end, commit));
    }
    return found;
  }

  /** Why neither commit has the table. The server's own error suggests similar names. */
  Failure whyMissing(String from, String to) {
    String commit = describe(from, name).isPresent() ? from : to;
    return new Failure(
        "TABLE_NOT_FOUND",
        client.describe(commit, name).entry().name() + " is a view, which has no rows of its own",
        null);
  }

  private Optional<Description> renamed(Description end, String commit) {
    return client.tableDiff(commit, end.commit(), name).items().stream()
        .filter(diff -> diff.id().equals(end.entry().id()))
        .flatMap(diff -> Stream.ofNullable(diff.previousName()))
        .findFirst()
        .flatMap(other -> find(commit, other));
  }

  private Optional<Description> find(String commit, String table) {
    return describe(commit, table).filter(found -> found.entry().kind().equals("table"));
  }

  private Optional<Description> describe(String commit, String table) {
    try {
      return Optional.of(client.describe(commit, table));
    } catch (MoraineException e) {
      if (e.code().equals("TABLE_NOT_FOUND") || e.code().equals("NAMESPACE_NOT_FOUND")) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
