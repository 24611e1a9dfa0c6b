package io.moraine.core.revision;

import static java.util.Objects.requireNonNull;

import io.moraine.core.entry.Lake;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Nearest;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefMove;
import io.moraine.versionstore.ref.RefName;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves a branch, a tag, a commit id or its prefix, {@code REV~N} or {@code BRANCH@TIME}. */
public final class Revisions {
  private static final Pattern COMMIT_PREFIX = Pattern.compile("[0-9a-fA-F]{4,64}");
  private static final Pattern STEP_COUNT = Pattern.compile("[0-9]{0,9}");
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[XXX][X]")
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);
  private static final int REFS_SEARCHED_FOR_HINT = 20_000;

  private final VersionStore store;
  private final Fence fence;
  private final Births births;
  private final Sights sights;

  public Revisions(VersionStore store) {
    this.store = store;
    this.fence = new Fence(store);
    this.births = new Births(store.refs());
    this.sights = new Sights(this, store);
  }

  public Births births() {
    return births;
  }

  /** The way to resolve what a caller names. This class itself asks for no grant. */
  public Sights sights() {
    return sights;
  }

  public Fence fence() {
    return fence;
  }

  /** The default branch in place of no revision. */
  public String orDefault(@Nullable String revision) {
    return revision == null ? defaultBranch() : revision;
  }

  public String defaultBranch() {
    return store.identity().defaultBranch().value();
  }

  public Revision resolve(String revision) {
    Optional<Ref> ref = findRef(revision);
    if (ref.isPresent()) {
      return new Revision(head(ref.get()), ref);
    }
    String[] steps = revision.split("~", -1);
    Commit commit = resolveStart(steps[0]);
    for (int i = 1; i < steps.length; i++) {
      commit = ancestor(commit, steps[i], revision);
    }
    return new Revision(lake(commit.id()), Optional.empty());
  }

  public Lake lake(String revision) {
    return resolve(revision).lake();
  }

  /** Refuses a commit that is past retention. */
  public Lake lake(Hash commitId) {
    fence.requireRetained(commitId);
    return open(commitId);
  }

  public Lake head(Ref ref) {
    return open(ref.commit());
  }

  /** A commit of some ref's history, retained or not. */
  public Commit commit(Hash id) {
    return store.history().commits().get(id);
  }

  private Lake open(Hash commitId) {
    Commit commit = commit(commitId);
    return new Lake(commit, store.tree(commit));
  }

  /** The lake that a page token pins. */
  public Lake pinnedLake(Hash commitId) {
    fence.requireRetained(commitId);
    return open(store.history().findCommit(commitId).orElseThrow(Paging::invalidToken).id());
  }

  public Ref requireRef(String name) {
    return findRef(name).orElseThrow(() -> notFound("branch or tag", name));
  }

  /** The branch that a write goes to; any other revision is read-only. */
  public Ref requireBranch(String revision) {
    Optional<Ref> ref = findRef(revision);
    if (ref.isPresent() && ref.get().kind() == Ref.Kind.BRANCH) {
      return ref.get();
    }
    String what = resolve(revision).ref().isPresent() ? "a tag" : "a commit";
    throw new CatalogException(
            ErrorCode.READ_ONLY_REVISION,
            "'%s' is read-only: it is %s, not a branch".formatted(revision, what))
        .withHint("Create a branch from it, and write there.");
  }

  public CatalogException notFound(String what, String name) {
    Stream<String> names =
        store.refs().list("", "", REFS_SEARCHED_FOR_HINT).stream().map(ref -> ref.name().value());
    return new CatalogException(
            ErrorCode.REF_NOT_FOUND, "There is no %s '%s'".formatted(what, name))
        .withHint(
            deletionHint(name)
                .orElseGet(
                    () ->
                        Nearest.hint(
                            name, names, "`moraine branch` and `moraine tag` list them.")));
  }

  private Optional<String> deletionHint(String name) {
    return Optional.of(name)
        .filter(RefName::isValid)
        .flatMap(valid -> store.refs().lastMove(new RefName(valid), Long.MAX_VALUE))
        .filter(move -> move.after() == null)
        .map(
            move ->
                "%s deleted it at %s, when it was at commit %s. `moraine %s --restore` brings it back while it is retained."
                    .formatted(
                        move.author(),
                        Instant.ofEpochMilli(move.timeMillis()),
                        requireNonNull(move.before()).abbreviated(),
                        move.kind()));
  }

  public static boolean couldBeCommitId(String text) {
    return COMMIT_PREFIX.matcher(text).matches();
  }

  private Optional<Ref> findRef(String name) {
    return RefName.isValid(name) ? store.refs().find(new RefName(name)) : Optional.empty();
  }

  private Commit resolveStart(String text) {
    int at = text.indexOf('@');
    if (at >= 0) {
      return asOf(text.substring(0, at), text.substring(at + 1));
    }
    Optional<Ref> ref = findRef(text);
    if (ref.isPresent()) {
      return store.history().commits().get(ref.get().commit());
    }
    if (!COMMIT_PREFIX.matcher(text).matches()) {
      throw notFound("branch, tag or commit", text);
    }
    String digits = text.toLowerCase(Locale.ROOT);
    List<Commit> matches =
        digits.length() == 2 * Hash.LENGTH
            ? store.history().findCommit(Hash.parse(digits)).stream().toList()
            : store.history().commitsStartingWith(digits, 2);
    if (matches.size() > 1) {
      throw new CatalogException(
              ErrorCode.AMBIGUOUS_REVISION, "More than one commit starts with '%s'".formatted(text))
          .withHint("Give more of its digits.");
    }
    return matches.stream()
        .findFirst()
        .orElseThrow(
            () ->
                fence
                    .expiredStartingWith(digits)
                    .map(Fence::pastRetention)
                    .orElseGet(() -> notFound("branch, tag or commit", text)));
  }

  private Commit asOf(String name, String time) {
    if (!RefName.isValid(name)
        || store.refs().lastMove(new RefName(name), Long.MAX_VALUE).isEmpty()) {
      throw notFound("branch or tag", name);
    }
    return store
        .refs()
        .lastMove(new RefName(name), parseMillis(time))
        .map(RefMove::after)
        .map(id -> lake(id).commit())
        .orElseThrow(
            () ->
                new CatalogException(
                        ErrorCode.REF_NOT_FOUND, "'%s' did not exist at %s".formatted(name, time))
                    .withHint("`moraine reflog` shows when it did."));
  }

  private static long parseMillis(String time) {
    try {
      return OffsetDateTime.parse(time, TIME).toInstant().toEpochMilli();
    } catch (DateTimeException | ArithmeticException e) {
      throw CatalogException.invalid("'%s' is not an ISO 8601 time".formatted(time))
          .withHint(
              "Write it as 2026-03-01T09:30:00Z. Without an offset it is UTC, and in a URL '+' is"
                  + " %2B.");
    }
  }

  private Commit ancestor(Commit start, String count, String revision) {
    if (!STEP_COUNT.matcher(count).matches()) {
      throw CatalogException.invalid(
          "In '%s', '~' must be followed by a number of commits".formatted(revision));
    }
    Commit commit = start;
    for (int left = count.isEmpty() ? 1 : Integer.parseInt(count); left > 0; left--) {
      if (commit.parents().isEmpty() || left >= commit.generation()) {
        throw new CatalogException(
            ErrorCode.REF_NOT_FOUND, "'%s' goes back past the first commit".formatted(revision));
      }
      Hash parent = commit.parents().get(0);
      commit = store.history().findCommit(parent).orElseGet(() -> lake(parent).commit());
    }
    return commit;
  }
}
