package io.moraine.server.api;

import io.moraine.client.api.Commit;
import io.moraine.client.api.Expiry;
import io.moraine.client.api.Page;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import io.moraine.client.api.ReflogEntry;
import io.moraine.client.api.TableVersion;
import io.moraine.core.history.Logs;
import io.moraine.core.policy.Durations;
import io.moraine.core.revision.Paging;
import io.moraine.format.metadata.Totals;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.CommitInfo;
import io.moraine.versionstore.ref.RefMove;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** The API's records for refs and commits. */
final class Replies {
  /** How many snapshots or commits a reply lists where it also gives their number. */
  static final int MAX_LISTED = 20;

  private Replies() {}

  static <T> Page<T> page(Paging.Result<T> page) {
    return new Page<>(page.items(), page.nextToken());
  }

  static <T, R> Page<R> page(Paging.Result<T> page, Function<T, R> reply) {
    return page(page.map(reply));
  }

  static Ref ref(io.moraine.versionstore.ref.Ref ref, Optional<io.moraine.core.ref.Expiry> expiry) {
    return new Ref(
        ref.name().value(),
        RefType.valueOf(ref.kind().name()),
        ref.commit().toString(),
        Instant.ofEpochMilli(ref.updatedAtMillis()),
        expiry.map(Replies::expiry).orElse(null));
  }

  private static Expiry expiry(io.moraine.core.ref.Expiry expiry) {
    Duration whenIdle = expiry.whenIdle();
    return new Expiry(
        expiry.at(),
        expiry.latest(),
        whenIdle == null ? null : Durations.text(whenIdle),
        Objects.toString(expiry.rule(), null));
  }

  static ReflogEntry move(RefMove move) {
    return new ReflogEntry(
        move.name().value(),
        word(move.operation()),
        Objects.toString(move.before(), null),
        Objects.toString(move.after(), null),
        move.author(),
        Instant.ofEpochMilli(move.timeMillis()),
        move.message());
  }

  static Commit commit(io.moraine.versionstore.graph.Commit commit) {
    CommitInfo info = commit.info();
    return new Commit(
        commit.id().toString(),
        commit.parents().stream().map(Hash::toString).toList(),
        info.author(),
        Instant.ofEpochMilli(commit.timeMillis()),
        info.message(),
        info.properties());
  }

  static TableVersion version(Logs.TableVersion version) {
    Totals totals = version.totals();
    return new TableVersion(
        commit(version.commit()),
        totals.rows(),
        totals.dataFiles(),
        totals.deleteFiles(),
        totals.bytes());
  }

  /** ALREADY_MERGED is "already-merged". */
  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
