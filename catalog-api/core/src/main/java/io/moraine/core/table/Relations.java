package io.moraine.core.table;

import io.moraine.core.access.Access;
import io.moraine.core.access.Privilege;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Keys;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limits;
import io.moraine.core.revision.Revisions;
import io.moraine.core.revision.Sight;
import io.moraine.core.write.BranchGate;
import io.moraine.core.write.Committer;
import io.moraine.core.write.Draft;
import io.moraine.core.write.WriteContext;
import io.moraine.format.metadata.DamagedFileException;
import io.moraine.format.storage.WarehouseException;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.ref.Ref;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What tables and views have in common: how they are found, named, renamed and dropped. */
public final class Relations {
  private final Revisions revisions;
  private final Committer committer;
  private final BranchGate gate;
  private final Limits limits;

  public Relations(Revisions revisions, Committer committer, BranchGate gate, Limits limits) {
    this.gate = gate;
    this.revisions = revisions;
    this.committer = committer;
    this.limits = limits;
  }

  /** Finds a table or view; {@code NAME@REV} finds it at another revision. */
  public Entry require(Access access, EntryKind kind, String revision, Name name) {
    return locate(access, kind, revision, name).entry();
  }

  /** An entry, and the commit in which it was found. */
  public record Located(Entry entry, Hash commit) {}

  public Located locate(Access access, EntryKind kind, String revision, Name name) {
    int at = name.last().indexOf('@');
    Sight sight;
    if (at <= 0) {
      sight = revisions.sights().look(access, revision);
      return new Located(sight.require(kind, name).require(kind, name), sight.commit().id());
    }
    if (access.readsEverything()) {
      // An unknown revision is an error, though it takes no part and so needs no grant.
      revisions.resolve(revision);
    }
    try {
      sight = revisions.sights().look(access, name.last().substring(at + 1));
    } catch (CatalogException e) {
      if (e.code() == ErrorCode.PAST_RETENTION || e.code() == ErrorCode.PERMISSION_DENIED) {
        throw e;
      }
      CatalogException missing = kind.notFound(name);
      throw new CatalogException(missing.code(), missing.getMessage() + ". " + e.getMessage())
          .withHint(e.hint());
    }
    Name plain = name.parent().child(name.last().substring(0, at));
    return new Located(
        sight.require(kind, plain).find(kind, plain).orElseThrow(() -> kind.notFound(name)),
        sight.commit().id());
  }

  /** Drops a table or view from one branch. Its files stay, as other branches may need them. */
  public void drop(WriteContext context, EntryKind kind, Name name) {
    context.requireWrite(kind, name);
    committer.commit(
        context,
        locksOf(List.of(name)),
        draft -> {
          draft.drop(requireWritable(draft, kind, name));
          draft.describe("Drop %s %s".formatted(kind, name));
          return "";
        });
  }

  public void rename(WriteContext context, EntryKind kind, Name from, Name to) {
    context.requireWrite(kind, from);
    context.requireWrite(kind, to);
    committer.commit(
        context,
        locksOf(List.of(from, to)),
        draft -> {
          Entry entry = requireWritable(draft, kind, from);
          makeRoom(context, draft, kind, to);
          Optional<Entry> occupant = draft.occupant(kind, to);
          if (occupant.isPresent()) {
            throw new CatalogException(
                ErrorCode.NAME_TAKEN,
                "Cannot rename %s to %s. %s already exists"
                    .formatted(from, to, occupant.get().kind().title()));
          }
          draft.update(entry, to, entry.content());
          draft.describe("Rename %s %s to %s".formatted(kind, from, to));
          return "";
        });
  }

  /** Whether what is loaded under this name can be committed to. */
  boolean isWritable(String revision, Name name) {
    return !name.last().contains("@")
        && revisions
            .resolve(revision)
            .ref()
            .filter(ref -> ref.kind() == Ref.Kind.BRANCH)
            .isPresent();
  }

  /** Whether a caller could commit to what is loaded under this name, without an override. */
  public boolean mayWrite(Access access, String revision, Name name) {
    return access.scope(Privilege.WRITE, revision).covers(EntryKind.TABLE, name)
        && isWritable(revision, name)
        && gate.allowsDirectWrites(revision);
  }

  Sight look(Access access, String revision) {
    return revisions.sights().look(access, revision);
  }

  void requireRetained(Lake lake) {
    revisions.fence().requireRetained(lake.commit().id());
  }

  /** Sees that an entry may take this name, and that its namespace exists. */
  void makeRoom(WriteContext context, Draft draft, EntryKind kind, Name name) {
    if (context.createsNamespaces() && !name.parent().isTop()) {
      name.checkNew(kind, limits);
      Namespaces.createAbove(name, draft);
    } else {
      checkNewName(draft, kind, name);
    }
  }

  void checkNewName(Draft draft, EntryKind kind, Name name) {
    name.checkNew(kind, limits);
    draft.require(EntryKind.NAMESPACE, name.parent());
  }

  static Entry requireWritable(Draft draft, EntryKind kind, Name name) {
    if (name.last().contains("@")) {
      throw new CatalogException(
              ErrorCode.READ_ONLY_REVISION,
              "%s is read-only: a name with '@' only reads another revision".formatted(name))
          .withHint("To write to a branch, connect with warehouse=BRANCH.");
    }
    return draft.require(kind, name);
  }

  static List<Bytes> locksOf(Collection<Name> names) {
    return names.stream().map(name -> Keys.ofName(EntryKind.TABLE, name)).toList();
  }

  /** Reads a file for a load, where Iceberg's clients expect a missing one to be "not found". */
  static <T> T loading(Entry entry, Function<String, T> reader) {
    try {
      return reader.apply(entry.metadataLocation());
    } catch (WarehouseException e) {
      throw e.isMissingFile()
          ? new CatalogException(
              ErrorCode.METADATA_NOT_FOUND,
              "Failed to open input stream for file: %s. It holds the metadata of %s, and is gone"
                  .formatted(e.location(), entry.name()))
          : e;
    }
  }

  /** Reads a file that the caller named, so that a missing or wrong one is the caller's error. */
  static <T> T registering(String location, Function<String, T> reader) {
    try {
      return reader.apply(location);
    } catch (DamagedFileException e) {
      throw CatalogException.because(ErrorCode.INVALID_REQUEST, e);
    } catch (WarehouseException e) {
      throw e.isMissingFile() ? CatalogException.because(ErrorCode.INVALID_REQUEST, e) : e;
    }
  }

  /** Reads the file of a commit that landed. On a 4xx its client would delete the commit's data. */
  static <T> T afterCommit(String location, Function<String, T> reader) {
    try {
      return reader.apply(location);
    } catch (RuntimeException e) {
      throw CatalogException.because(ErrorCode.STORAGE_FAILURE, e);
    }
  }
}
