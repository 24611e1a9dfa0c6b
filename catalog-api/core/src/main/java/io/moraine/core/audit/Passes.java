package io.moraine.core.audit;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.moraine.core.policy.Check;
import io.moraine.core.revision.Fence;
import io.moraine.core.write.Draft;
import io.moraine.format.check.Subject;
import io.moraine.format.metadata.DamagedFileException;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.storage.WarehouseException;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.ref.RefName;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Remembers for which versions a built-in check last held, so that the next run reads only what is
 * new. The target's own version cannot be assumed to pass: it may be older than the check, or come
 * from a direct write or an override.
 */
final class Passes {
  private static final int FORMAT_VERSION = 1;
  private static final int MAX_PREVIEWED = 10_000;
  private static final Bytes PREFIX = Bytes.utf8("check-pass/");

  private final VersionStore store;
  private final MetadataFiles files;

  /** What an audit has just passed is all but what its merge will publish. */
  private final Cache<List<Object>, List<String>> previewed =
      Caffeine.newBuilder().maximumSize(MAX_PREVIEWED).build();

  /** One check of one table, on behalf of one source. */
  record Topic(Check check, RefName branch, UUID table, Hash source) {
    private Bytes key() {
      return new Encoder()
          .raw(PREFIX)
          .hash(check.definition())
          .uuid(table)
          .text(branch.value())
          .toBytes();
    }
  }

  Passes(VersionStore store, MetadataFiles files) {
    this.store = store;
    this.files = files;
  }

  Optional<Subject.Tables> last(Topic topic, Fence.State fence) {
    try {
      return Optional.ofNullable(previewed.getIfPresent(List.of(topic.key(), topic.source, fence)))
          .or(() -> Optional.ofNullable(store.record(topic.key())).map(Passes::locationsIn))
          .map(this::open);
    } catch (WarehouseException | DamagedFileException e) {
      // The metadata is gone. Everything is checked then.
      return Optional.empty();
    }
  }

  /** The metadata locations are those of the table and of any parent. */
  void note(Topic topic, List<String> locations, Draft draft) {
    draft.updateRecord(
        new RecordUpdate(
            topic.key(),
            store.record(topic.key()),
            Encoder.versioned(FORMAT_VERSION).list(locations, Encoder::text).toBytes()));
  }

  void notePreviewed(Topic topic, List<String> locations, Fence.State fence) {
    previewed.put(List.of(topic.key(), topic.source, fence), locations);
  }

  Stream<RecordUpdate> expiredRecords(Predicate<String> isRetained) {
    return store
        .records(PREFIX)
        .filter(stored -> !locationsIn(stored.value()).stream().allMatch(isRetained))
        .map(stored -> new RecordUpdate(stored.key(), stored.value(), null));
  }

  private static List<String> locationsIn(Bytes stored) {
    Decoder in = Decoder.versioned(stored, "check pass", FORMAT_VERSION);
    List<String> locations = in.end(in.list(Decoder::text));
    if (locations.isEmpty()) {
      throw in.corrupt("names no table");
    }
    return locations;
  }

  Subject.Tables open(List<String> locations) {
    return new Subject.Tables(
        files.table(locations.get(0)).metadata(),
        locations.size() > 1 ? files.table(locations.get(1)).metadata() : null);
  }
}
