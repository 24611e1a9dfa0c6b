package io.moraine.core.keyed;

import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Keys;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.revision.Revisions;
import io.moraine.core.table.ClientFiles;
import io.moraine.core.write.Committer;
import io.moraine.core.write.Draft;
import io.moraine.core.write.WriteContext;
import io.moraine.format.text.Phrases;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Commits operations, provided that their keys are as they were at an earlier commit. */
public final class KeyedCommits {
  /** The commit property by which a request that is sent again is known. */
  public static final String REQUEST_PROPERTY = "request-digest";

  private static final int DIGEST_DIGITS = 32;

  private final Revisions revisions;
  private final Committer committer;
  private final ClientFiles files;
  private final Limits limits;

  /** A conflict is an answer, and lists every key. */
  public sealed interface Outcome {}

  /**
   * The commit has landed, or had nothing to change.
   *
   * @param added the ids of what it created
   */
  public record Committed(Hash head, Map<Name, UUID> added) implements Outcome {}

  /** Nothing has landed. */
  public record Conflicted(List<KeyConflict> conflicts) implements Outcome {}

  public KeyedCommits(Revisions revisions, Committer committer, ClientFiles files, Limits limits) {
    this.revisions = revisions;
    this.committer = committer;
    this.files = files;
    this.limits = limits;
  }

  /**
   * Commits all operations or none.
   *
   * @param expected the commit of the branch at which the client read the keys
   * @param properties the caller keeps them apart from those that the catalog reads
   */
  public Outcome commit(
      WriteContext context,
      Place expected,
      List<Operation> operations,
      Map<String, String> properties) {
    limits.check(Limit.TRANSACTION_TABLES, operations.size(), "The number of operations");
    limits.check(
        Limit.MESSAGE_BYTES,
        new Encoder().textMap(properties).toBytes().length(),
        "The size in bytes of the commit's properties");
    Optional<String> digest = digestOf(context, expected, operations);
    List<Bytes> locks = operations.stream().flatMap(KeyedCommits::nameKeys).toList();
    Committer.Landed<Outcome> landed =
        committer.write(
            context,
            locks,
            draft -> {
              KeyPlan plan = new KeyPlan(context, draft, expected.sight().lake(), operations);
              if (!plan.conflicts().isEmpty()) {
                return digest
                    .flatMap(request -> earlierTry(request, draft, expected))
                    .<Outcome>map(commit -> repeated(commit, operations))
                    .orElseGet(() -> conflicted(context, draft, operations, plan.conflicts()));
              }
              properties.forEach(draft::setProperty);
              digest.ifPresent(request -> draft.setProperty(REQUEST_PROPERTY, request));
              draft.describe(
                  "Change "
                      + Phrases.list(
                          operations.stream().map(each -> each.key().toString()).toList()));
              return new Committed(draft.branch().commit(), plan.apply(files, limits));
            });
    return landed.result() instanceof Committed committed && landed.commit().isPresent()
        ? new Committed(landed.commit().get().id(), committed.added())
        : landed.result();
  }

  /**
   * After a conflict Iceberg's client deletes the metadata file that it named, also one that it
   * only registers and that a table needs. After a refusal it deletes nothing.
   */
  private Conflicted conflicted(
      WriteContext context, Draft draft, List<Operation> operations, List<KeyConflict> conflicts) {
    for (Operation operation : operations) {
      if (operation instanceof Operation.Put put
          && put.value() instanceof Value.Relation relation
          && relation.id() == null
          && files.isRegistration(
              context.caller().access(), draft, relation.kind(), relation.pointer())) {
        throw new CatalogException(
            ErrorCode.LOCATION_REFUSED,
            "Cannot register %s: %s".formatted(put.key(), conflicts.get(0).message()));
      }
    }
    return new Conflicted(conflicts);
  }

  private static Stream<Bytes> nameKeys(Operation operation) {
    return Stream.of(EntryKind.TABLE, EntryKind.NAMESPACE)
        .map(kind -> Keys.ofName(kind, operation.key()));
  }

  /**
   * A proxy or an HTTP library may send a commit again. It would conflict with itself, and the
   * client would then delete its files. Each try of a client names a new metadata file, so equal
   * requests that name one are one request.
   */
  private static Optional<String> digestOf(
      WriteContext context, Place expected, List<Operation> operations) {
    Encoder request =
        new Encoder()
            .text(context.revision())
            .text(context.caller().name())
            .hash(expected.commit());
    boolean namesFile = false;
    for (Operation operation : operations) {
      request.text(operation.getClass().getSimpleName()).text(operation.key().toString());
      if (operation instanceof Operation.Put put) {
        request.text(String.valueOf(put.value().id()));
        if (put.value() instanceof Value.Relation relation) {
          request.text(relation.pointer().location());
          namesFile = true;
        } else if (put.value() instanceof Value.Namespace namespace) {
          request.textMap(namespace.properties());
        }
      }
    }
    return namesFile
        ? Optional.of(Hash.of(request.toBytes()).toString().substring(0, DIGEST_DIGITS))
        : Optional.empty();
  }

  private Optional<Commit> earlierTry(String digest, Draft draft, Place expected) {
    long oldest = expected.sight().commit().generation();
    return Stream.iterate(
            draft.head().commit(),
            commit -> commit.generation() > oldest,
            commit -> revisions.commit(commit.parents().get(0)))
        .filter(commit -> digest.equals(commit.info().properties().get(REQUEST_PROPERTY)))
        .findFirst();
  }

  private Committed repeated(Commit commit, List<Operation> operations) {
    Lake lake = revisions.lake(commit.id());
    Map<Name, UUID> added = new LinkedHashMap<>();
    for (Operation operation : operations) {
      if (operation instanceof Operation.Put put && put.value().id() == null) {
        lake.find(put.value().kind(), put.key())
            .ifPresent(entry -> added.put(put.key(), entry.id()));
      }
    }
    return new Committed(commit.id(), added);
  }
}
