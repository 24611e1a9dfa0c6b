package io.moraine.cli.migrate;

import static java.util.Objects.requireNonNull;

import io.moraine.cli.output.Words;
import io.moraine.client.ImportClient;
import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Conflict;
import io.moraine.client.api.ImportRequest;
import io.moraine.client.api.IsolationLevel;
import io.moraine.client.api.Lifetime;
import io.moraine.client.api.LogRequest;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import io.moraine.client.api.ResetRequest;
import io.moraine.client.api.Side;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The commits here that stand for commits of Nessie. New ones are made on a branch of its own, so
 * that no other ref moves until all exist.
 */
final class ImportedHistory implements AutoCloseable {
  private final MoraineClient client;
  private final String source;
  private final String scratch = "import/" + UUID.randomUUID().toString().substring(0, 8);
  private final Map<String, Commit> commits = new HashMap<>();
  private final Map<String, String> nessieIds = new HashMap<>();
  private final Set<String> incomplete = new HashSet<>();
  private @Nullable String scratchHead;

  /** The catalog's own, which is empty: so each commit holds Nessie's tables and no others. */
  private String firstCommit = "";

  /**
   * Finds what earlier runs have made, on any ref.
   *
   * @param base a commit that has most of their history
   */
  ImportedHistory(MoraineClient client, String source, String base, Collection<Ref> refs) {
    this.client = client;
    this.source = source;
    scan(LogRequest.of(base));
    refs.stream()
        .map(Ref::commit)
        .distinct()
        .forEach(head -> scan(LogRequest.of(head).withExclude(base)));
  }

  /** Also finds those behind a commit that a ref once had, if that is retained. */
  void recall(String commit, Ref ref) {
    try {
      scan(LogRequest.of(commit).withExclude(ref.commit()));
    } catch (MoraineException e) {
      if (!e.code().equals("PAST_RETENTION")) {
        throw e;
      }
    }
  }

  private void scan(LogRequest log) {
    MoraineClient.<Commit>all(page -> client.log(log, page)).forEach(this::note);
  }

  /** A commit that was made again, with what it had lacked, takes the place of the first. */
  private void note(Commit commit) {
    String id = commit.properties().get(ImportClient.SOURCE_COMMIT);
    if (commit.parents().isEmpty()) {
      firstCommit = commit.id();
    } else if (id != null && source.equals(commit.properties().get(ImportClient.SOURCE))) {
      nessieIds.put(commit.id(), id);
      if (commit.properties().containsKey(ImportClient.LEFT_OUT)) {
        incomplete.add(commit.id());
      }
      commits.merge(
          id, commit, (known, found) -> found.time().isAfter(known.time()) ? found : known);
    }
  }

  boolean has(String nessieCommit) {
    return commits.containsKey(nessieCommit);
  }

  /** Whether a commit here stands for one of Nessie. */
  boolean isImported(@Nullable String commit) {
    return nessieIds.containsKey(commit);
  }

  boolean standsFor(String commit, String nessieCommit) {
    return nessieCommit.equals(nessieIds.get(commit));
  }

  String commitOf(String nessieCommit) {
    return requireNonNull(commits.get(nessieCommit)).id();
  }

  /** Answered from the ref's own log, since the commit may be past retention. */
  boolean isIn(Ref ref, String nessieCommit) {
    Commit wanted = requireNonNull(commits.get(nessieCommit));
    return MoraineClient.<Commit>all(page -> client.log(ref.commit(), page))
        .takeWhile(commit -> !commit.time().isBefore(wanted.time()))
        .anyMatch(commit -> commit.id().equals(wanted.id()));
  }

  /** Why nothing can start from the commit that an earlier run made, if that is so. */
  Optional<ApiError> whyUnusable(String nessieCommit) {
    try {
      client.commit(commitOf(nessieCommit));
      return Optional.empty();
    } catch (MoraineException e) {
      if (!e.code().equals("PAST_RETENTION")) {
        throw e;
      }
      return Optional.of(
          ApiError.of(
              e.code(),
              "The commit %s of an earlier import is past retention"
                  .formatted(Words.shortId(commitOf(nessieCommit))),
              "Leave refs out with --only. For the default branch, use `moraine import iceberg`"
                  + " with Nessie's Iceberg REST endpoint."));
    }
  }

  boolean lacksTables(String commit) {
    return incomplete.contains(commit);
  }

  List<String> leftOutOf(String nessieCommit) {
    return requireNonNull(commits.get(nessieCommit))
        .properties()
        .getOrDefault(ImportClient.LEFT_OUT, "")
        .lines()
        .toList();
  }

  void add(NessieChanges.Step step, String message) {
    List<String> parents = step.node().parents().stream().map(this::commitOf).toList();
    moveTo(parents.isEmpty() ? firstCommit : parents.get(0));
    parents.stream().skip(1).forEach(this::absorb);
    ImportRequest request =
        ImportRequest.of(scratch, source, step.entries())
            .overwriting()
            .withSourceCommit(step.node().id())
            .leavingOut(step.omissions().stream().map(NessieChanges.Omission::name).toList())
            .withMessage(message);
    Commit commit = requireNonNull(client.imports().run(request).commit());
    scratchHead = commit.id();
    commits.put(step.node().id(), commit);
    nessieIds.put(commit.id(), step.node().id());
  }

  private void moveTo(String commit) {
    if (scratchHead == null) {
      // The lifetime removes it if this process is killed.
      client.createBranch(scratch, commit, Lifetime.untilIdleFor("1d"));
    } else if (!scratchHead.equals(commit)) {
      client.reset(ResetRequest.of(scratch, commit));
    }
    scratchHead = commit;
  }

  /** Only the ancestry matters: the next commit sets every table to what Nessie's merge gave. */
  private void absorb(String parent) {
    MergeRequest request =
        MergeRequest.of(parent, scratch)
            .withIsolation(IsolationLevel.SNAPSHOT)
            .withMessage("Merge, as in Nessie");
    while (true) {
      try {
        scratchHead = client.merge(request).commit();
        return;
      } catch (MoraineException e) {
        MergeRequest tried = request;
        for (Conflict conflict : e.conflicts()) {
          request = request.withResolution(conflict.name(), Side.OURS);
        }
        if (request.equals(tried)) {
          throw e;
        }
      }
    }
  }

  @Override
  public void close() {
    if (scratchHead != null) {
      client.deleteRef(RefType.BRANCH, scratch);
    }
  }
}
