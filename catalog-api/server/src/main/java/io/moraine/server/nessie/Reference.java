package io.moraine.server.nessie;

import io.moraine.core.keyed.Place;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.ref.Ref;
import org.jspecify.annotations.Nullable;

/** A branch, a tag or a lone commit, as Nessie describes it. */
record Reference(String type, @Nullable String name, String hash, @Nullable Metadata metadata) {
  /** The counts and the ancestor are relative to the default branch. */
  record Metadata(
      @Nullable Long numCommitsAhead,
      @Nullable Long numCommitsBehind,
      @Nullable String commonAncestorHash,
      CommitMeta commitMetaOfHEAD) {}

  static Reference of(Ref ref, Hash commit) {
    return new Reference(ref.kind().name(), ref.name().value(), commit.toString(), null);
  }

  static Reference of(Place place) {
    return place.ref() == null
        ? new Reference("DETACHED", null, place.commit().toString(), null)
        : of(place.ref(), place.commit());
  }
}
