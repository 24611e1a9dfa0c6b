package io.moraine.cli.history;

import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.Diff;
import io.moraine.client.api.EntryDiff;
import io.moraine.client.api.PageRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Fetches whole diffs. */
public final class Diffs {
  private static final PageRequest FIRST_PAGE = PageRequest.first(500);

  private Diffs() {}

  /** Empty if one of the two commits is past retention. */
  public static Optional<Diff> ifRetained(Supplier<Diff> request) {
    try {
      return Optional.of(request.get());
    } catch (MoraineException e) {
      if (e.code().equals("PAST_RETENTION")) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Later pages name commits, so that a branch that moves meanwhile cannot mix two diffs. */
  public static Diff fetch(MoraineClient client, String from, String to, @Nullable String table) {
    if (table != null) {
      return client.tableDiff(from, to, table);
    }
    Diff page = client.diff(from, to, FIRST_PAGE);
    List<EntryDiff> items = new ArrayList<>(page.items());
    while (page.nextPageToken() != null) {
      page = client.diff(page.from(), page.to(), FIRST_PAGE.withPageToken(page.nextPageToken()));
      items.addAll(page.items());
    }
    return new Diff(page.from(), page.to(), items, null);
  }
}
