package io.moraine.core.keyed;

import static java.util.stream.Collectors.toCollection;

import io.moraine.core.access.Access;
import io.moraine.core.access.Privilege;
import io.moraine.core.access.Scope;
import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.keyed.KeyConflict.Kind;
import io.moraine.core.table.ClientFiles;
import io.moraine.core.write.Draft;
import io.moraine.core.write.WriteContext;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Encoder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a commit's operations come to on one draft. All is checked before anything is changed. */
final class KeyPlan {
  private final WriteContext context;
  private final Access access;
  private final Scope readable;
  private final Draft draft;
  private final Lake expected;
  private final Set<Name> deletedKeys = new HashSet<>();
  private final Set<UUID> deletedIds = new HashSet<>();

  /** What is deleted, and not put back under any key. */
  private final Map<UUID, Entry> leaving = new LinkedHashMap<>();

  private final Map<Name, Write> writes = new LinkedHashMap<>();
  private final Set<KeyConflict> conflicts = new LinkedHashSet<>();

  /** A put, and the entry that it continues, if any. */
  private record Write(Value value, @Nullable Entry before) {}

  KeyPlan(WriteContext context, Draft draft, Lake expected, List<Operation> operations) {
    this.context = context;
    this.access = context.caller().access();
    this.readable = access.scope(Privilege.READ, context.revision());
    this.draft = draft;
    this.expected = expected;
    checkKeys(operations);
    operations.stream().filter(Operation.Delete.class::isInstance).forEach(this::delete);
    for (Operation operation : operations) {
      if (operation instanceof Operation.Put put) {
        put(put.key(), put.value());
      } else if (operation instanceof Operation.Unchanged) {
        requireUnchanged(operation.key());
      }
    }
    if (conflicts.isEmpty()) {
      checkNamespaces();
    }
  }

  List<KeyConflict> conflicts() {
    return List.copyOf(conflicts);
  }

  /** Fills the draft, and returns the ids of what is new. */
  Map<Name, UUID> apply(ClientFiles files, Limits limits) {
    leaving.values().forEach(draft::drop);
    Map<Name, UUID> added = new LinkedHashMap<>();
    writes.forEach(
        (key, write) -> {
          Entry before = write.before();
          if (before == null || !before.name().equals(key)) {
            key.checkNew(write.value().kind(), limits);
          }
          if (before != null) {
            Content content =
                write.value() instanceof Value.Relation relation
                    ? files.next(access, draft, before, key, relation.pointer())
                    : properties(write.value(), limits);
            if (!content.equals(before.content()) || !before.name().equals(key)) {
              draft.update(before, key, content);
            }
          } else if (write.value() instanceof Value.Relation relation) {
            added.put(key, files.create(access, draft, relation.kind(), key, relation.pointer()));
          } else {
            draft.create(
                EntryKind.NAMESPACE,
                Entry.namespaceId(key),
                key,
                properties(write.value(), limits));
          }
          if (write.value() instanceof Value.Namespace
              && !Entry.namespaceId(key).equals(write.value().id())) {
            added.put(key, Entry.namespaceId(key));
          }
        });
    return added;
  }

  private static Content properties(Value namespace, Limits limits) {
    Map<String, String> properties = ((Value.Namespace) namespace).properties();
    limits.check(
        Limit.NAMESPACE_PROPERTIES_BYTES,
        new Encoder().textMap(properties).toBytes().length(),
        "The properties' size in bytes");
    return new Content.Properties(properties);
  }

  /** Denies by the keys alone, so that the answer does not tell what they hold. */
  private void checkKeys(List<Operation> operations) {
    Map<Name, Operation> last = new HashMap<>();
    for (Operation operation : operations) {
      Name key = operation.key();
      Privilege needed =
          operation instanceof Operation.Unchanged ? Privilege.READ : Privilege.WRITE;
      if (operation instanceof Operation.Put put) {
        context.requireWrite(put.value().kind(), key);
      } else if (!access.scope(needed, context.revision()).covers(key)) {
        access.require(needed, context.revision(), Place.namespaceOf(key));
      }
      Operation earlier = last.put(key, operation);
      if (earlier != null
          && !(earlier instanceof Operation.Delete && operation instanceof Operation.Put)) {
        throw CatalogException.invalid(
            "The commit has two operations on %s. Only a put may follow a delete".formatted(key));
      }
    }
  }

  private void delete(Operation operation) {
    Name key = operation.key();
    deletedKeys.add(key);
    Place.holder(expected, key, readable).ifPresent(then -> deletedIds.add(then.id()));
    Entry now = Place.holder(draft, key, readable).orElse(null);
    if (now == null) {
      conflict(Kind.KEY_DOES_NOT_EXIST, key, "does not exist");
      return;
    }
    context.requireWrite(now.kind(), key);
    deletedIds.add(now.id());
    if (requireUnchanged(key)) {
      leaving.put(now.id(), now);
    }
  }

  private void put(Name key, Value value) {
    if (value.kind() != EntryKind.NAMESPACE && key.parent().isTop()) {
      throw CatalogException.invalid(
          "A %s must be in a namespace, and %s is in none".formatted(value.kind(), key));
    }
    UUID id = value.id();
    Entry now = deletedKeys.contains(key) ? null : Place.holder(draft, key, readable).orElse(null);
    boolean isNew = id == null || deletedIds.contains(id);
    if (now != null && isNew) {
      refuseTaken(now, value);
    } else if (now != null) {
      if (!now.id().equals(id)) {
        conflict(Kind.CONTENT_ID_DIFFERS, key, "has another content id");
      } else if (requireUnchanged(key)) {
        write(key, value, now);
      }
    } else if (!isNew) {
      conflict(Kind.KEY_DOES_NOT_EXIST, key, "does not exist");
    } else if (value.kind() == EntryKind.NAMESPACE) {
      // Its id follows from its name, so under the same name it goes on, and under another is new.
      requireFree(value.kind(), key);
      write(key, value, leaving.remove(Entry.namespaceId(key)));
    } else if (id == null) {
      write(key, value, null);
    } else if (leaving.containsKey(id)) {
      write(key, value, leaving.remove(id));
    } else if (conflicts.isEmpty()) {
      throw CatalogException.invalid("The commit puts the content %s under two keys".formatted(id));
    }
  }

  /** A deleted table may have hidden a namespace of its name. */
  private void requireFree(EntryKind kind, Name key) {
    if (draft.occupant(kind, key).filter(entry -> !deletedIds.contains(entry.id())).isPresent()) {
      conflict(Kind.KEY_EXISTS, key, "already exists");
    }
  }

  /** Iceberg's client finds out what else has a new table's name only after a bad request. */
  private void refuseTaken(Entry holder, Value value) {
    if (value.id() == null
        && value.kind() != EntryKind.NAMESPACE
        && value.kind() != holder.kind()) {
      throw new CatalogException(
          ErrorCode.NAME_TAKEN,
          "%s with same name already exists: %s".formatted(holder.kind().title(), holder.name()));
    }
    conflict(Kind.KEY_EXISTS, holder.name(), "already exists");
  }

  private void write(Name key, Value value, @Nullable Entry before) {
    if (before != null && before.kind() != value.kind()) {
      conflict(
          Kind.PAYLOAD_DIFFERS, key, "is a %s, not a %s".formatted(before.kind(), value.kind()));
    } else {
      writes.put(key, new Write(value, before));
    }
  }

  private boolean requireUnchanged(Name key) {
    Entry then = Place.holder(expected, key, readable).orElse(null);
    Entry now = Place.holder(draft, key, readable).orElse(null);
    if (KeyedReads.isSame(then, now)) {
      return true;
    }
    String since = " since the commit " + expected.commit().id().abbreviated();
    if (now == null) {
      conflict(Kind.KEY_DOES_NOT_EXIST, key, "was dropped" + since);
    } else if (then == null || then.kind() != now.kind()) {
      conflict(Kind.PAYLOAD_DIFFERS, key, "was created" + since);
    } else if (!then.id().equals(now.id())) {
      conflict(Kind.CONTENT_ID_DIFFERS, key, "was replaced" + since);
    } else {
      conflict(Kind.VALUE_DIFFERS, key, "has changed" + since);
    }
    return false;
  }

  private void checkNamespaces() {
    Set<Bytes> vacated =
        leaving.values().stream().map(Entry::nameKey).collect(toCollection(HashSet::new));
    writes.forEach(
        (key, write) -> {
          Entry before = write.before();
          if (before == null || !before.name().equals(key)) {
            requireAbove(key);
          }
          if (before != null && !before.name().equals(key)) {
            vacated.add(before.nameKey());
          }
        });
    for (Entry entry : leaving.values()) {
      if (entry.kind() == EntryKind.NAMESPACE) {
        draft.requireNothingInside(entry.name(), vacated);
        if (!draft
            .head()
            .descendants(entry.name(), Bytes.EMPTY)
            .allMatch(inside -> vacated.contains(inside.nameKey()))) {
          conflict(Kind.NAMESPACE_NOT_EMPTY, entry.name(), "is a namespace that is not empty");
        }
      }
    }
  }

  private void requireAbove(Name key) {
    for (Name above = key.parent(); !above.isTop() && !isNamespace(above); above = above.parent()) {
      if (writes.containsKey(above)
          || (!deletedKeys.contains(above) && Place.holder(draft, above, readable).isPresent())) {
        conflict(Kind.NOT_A_NAMESPACE, above, "is not a namespace");
      } else {
        conflict(Kind.NAMESPACE_ABSENT, above, "must be created as a namespace first");
      }
    }
  }

  private boolean isNamespace(Name name) {
    Write write = writes.get(name);
    return (write != null && write.value().kind() == EntryKind.NAMESPACE)
        || draft
            .find(EntryKind.NAMESPACE, name)
            .filter(entry -> !leaving.containsKey(entry.id()))
            .isPresent();
  }

  private void conflict(Kind kind, Name key, String fact) {
    conflicts.add(new KeyConflict(kind, key, key + " " + fact));
  }
}
