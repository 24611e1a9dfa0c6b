package io.moraine.core.entry;

import static java.util.Objects.requireNonNull;

import io.moraine.versionstore.encoding.Bytes;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Look-ups of single entries, in a commit or in a draft of the next. */
public abstract class Entries {
  protected abstract @Nullable Bytes get(Bytes key);

  /** What holds a name among those that this kind shares its names with. */
  public Optional<Entry> occupant(EntryKind kind, Name name) {
    return name.isTop()
        ? Optional.empty()
        : Optional.ofNullable(get(Keys.ofName(kind, name))).map(Entry::decode);
  }

  public Optional<Entry> find(EntryKind kind, Name name) {
    return occupant(kind, name).filter(entry -> entry.kind() == kind);
  }

  public Entry require(EntryKind kind, Name name) {
    return find(kind, name).orElseThrow(() -> kind.notFound(name));
  }

  /** The entry with an id, live or dropped; empty if this history never had it. */
  public Optional<Entry> byId(UUID id) {
    return Optional.ofNullable(get(Keys.ofId(id)))
        .map(value -> Entry.decode(Keys.isNameKey(value) ? requireNonNull(get(value)) : value));
  }

  public Optional<Entry> liveById(UUID id) {
    return byId(id).filter(Entry::isLive);
  }
}
