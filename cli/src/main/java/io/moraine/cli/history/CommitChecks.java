package io.moraine.cli.history;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Context;
import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.CheckRun;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the checks said of one commit. */
final class CommitChecks {
  private CommitChecks() {}

  /** The latest result of each check, since a preview can have an audit and then reports. */
  static List<CheckResult> fetch(Context context, String commit) {
    List<CheckRun> runs = new ArrayList<>();
    try {
      MoraineClient.<CheckRun>all(
              page -> context.client().policies().checkRunsOfCommit(commit, page))
          .forEach(runs::add);
    } catch (MoraineException e) {
      if (!e.code().equals("STORAGE_FAILURE")) {
        throw e;
      }
      // Runs are in a database of their own. The commit is worth showing without them.
      context.output().warning("The commit's checks cannot be shown. ", e.error().message());
    }
    Collections.reverse(runs);
    Map<List<String>, CheckResult> latest = new LinkedHashMap<>();
    for (CheckRun run : runs) {
      run.checks()
          .forEach(
              check ->
                  latest.put(
                      List.of(run.branch(), check.name(), requireNonNullElse(check.table(), "")),
                      check));
    }
    return List.copyOf(latest.values());
  }
}
