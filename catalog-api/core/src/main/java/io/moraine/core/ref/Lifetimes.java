package io.moraine.core.ref;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.policy.Housekeeping;
import io.moraine.core.policy.Policies;
import io.moraine.core.policy.Policy;
import io.moraine.core.revision.Births;
import io.moraine.core.revision.Revisions;
import io.moraine.core.write.BranchGate;
import io.moraine.core.write.Caller;
import io.moraine.core.write.Clearance;
import io.moraine.core.write.Move;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefName;
import io.moraine.versionstore.storage.KeyValue;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When branches expire. A lifetime that was set on a branch replaces the policy's; of the policy's
 * rules, the one that keeps the branch longest holds. The default branch and protected branches
 * never expire.
 */
public final class Lifetimes {
  private static final Bytes PREFIX = Bytes.utf8("lifetime/");
  private static final int MAX_REMOVALS = 4096;

  private final VersionStore store;
  private final RefManager refs;
  private final Revisions revisions;
  private final Policies policies;
  private final BranchGate gate;
  private final Clock clock;
  private final Births births;

  /** A branch that has a lifetime. */
  public record Mortal(Ref branch, Expiry expiry) {}

  public Lifetimes(
      VersionStore store,
      RefManager refs,
      Revisions revisions,
      Policies policies,
      BranchGate gate,
      Clock clock) {
    this.store = store;
    this.refs = refs;
    this.revisions = revisions;
    this.policies = policies;
    this.gate = gate;
    this.clock = clock;
    births = revisions.births();
  }

  public Optional<Expiry> expiryOf(Ref ref) {
    return expiryOf(ref, store.record(keyOf(ref.name())), policies.current().policy());
  }

  /** Creates a branch. After a crash in between it is there without its lifetime, which is safe. */
  public Ref create(String name, String from, Lifetime lifetime, Caller caller) {
    gate.authorize(name, Move.CREATE, caller);
    checkMortal(name);
    Ref branch = refs.create(Ref.Kind.BRANCH, name, from, caller);
    save(branch, lifetime);
    return branch;
  }

  public Ref set(String name, Lifetime lifetime, Caller caller) {
    gate.authorize(name, Move.DELETE, caller);
    Ref branch = requireBranch(name);
    checkMortal(name);
    save(branch, lifetime);
    return requireBranch(name);
  }

  /** Removes the branch's own lifetime, if it has one. The policy's then applies. */
  public Ref unset(String name, Caller caller) {
    gate.authorize(name, Move.DELETE, caller);
    save(requireBranch(name), null);
    return requireBranch(name);
  }

  /** Every branch that has a lifetime under a policy, each once. */
  public Stream<Mortal> under(Policy policy) {
    Stream<Ref> withOwn = stored().flatMap(record -> refs.find(nameOf(record)).stream());
    Stream<Ref> byRule =
        policy.housekeeping().lifespans().stream()
            .flatMap(lifespan -> refs.branches(lifespan.branches(), ""));
    Set<RefName> seen = new HashSet<>();
    return Stream.concat(withOwn, byRule)
        .filter(ref -> seen.add(ref.name()))
        .flatMap(
            ref ->
                expiryOf(ref, store.record(keyOf(ref.name())), policy).stream()
                    .map(expiry -> new Mortal(ref, expiry)));
  }

  /**
   * Deletes a branch if its lifetime has ended, and says whether it did. The deletion lands only
   * while the head, the lifetime and the policy are those that were judged.
   */
  public boolean expire(RefName name, Caller caller) {
    return gate.pass(
        name,
        () -> {
          Policies.Version version = policies.current();
          Bytes own = store.record(keyOf(name));
          Ref branch = store.refs().find(name).orElse(null);
          Expiry expiry =
              branch == null ? null : expiryOf(branch, own, version.policy()).orElse(null);
          if (branch == null || expiry == null || expiry.at().isAfter(clock.instant())) {
            return false;
          }
          Clearance leave = gate.clear(name, Move.DELETE, caller);
          return leave.policy().number() == version.number()
              && leave
                  .guarding(store.refs())
                  .guardedBy(RecordUpdate.guard(keyOf(name), own).toExpectation())
                  .delete(
                      branch,
                      leave.describe(
                          caller, "Expire branch %s: %s".formatted(name, expiry.reason())))
                  .isPresent();
        });
  }

  /** Removes the lifetimes of branches that are gone. They do no harm, and only take room. */
  public void removeOutlived() {
    List<RecordUpdate> removals =
        stored()
            .filter(
                record ->
                    refs.find(nameOf(record)).flatMap(ref -> own(ref, record.value())).isEmpty())
            .limit(MAX_REMOVALS)
            .map(record -> new RecordUpdate(record.key(), record.value(), null))
            .toList();
    if (!removals.isEmpty()) {
      store.updateRecords(removals);
    }
  }

  private Optional<Expiry> expiryOf(Ref ref, @Nullable Bytes stored, Policy policy) {
    String name = ref.name().value();
    if (ref.kind() != Ref.Kind.BRANCH || name.equals(revisions.defaultBranch())) {
      return Optional.empty();
    }
    return own(ref, stored)
        .map(lifetime -> lifetime.expiryOf(ref))
        .or(
            () ->
                policy.housekeeping().lifespans().stream()
                    .filter(lifespan -> lifespan.branches().matches(name))
                    .map(lifespan -> byRule(ref, lifespan))
                    .max(Comparator.comparing(Expiry::at)))
        .filter(expiry -> !policy.protectionOf(name).isProtected());
  }

  private Optional<StoredLifetime> own(Ref ref, @Nullable Bytes stored) {
    return Optional.ofNullable(stored)
        .map(StoredLifetime::decode)
        .filter(own -> own.birth() == ref.lineage() || own.birth() == births.of(ref).sequence());
  }

  private Expiry byRule(Ref branch, Housekeeping.Lifespan lifespan) {
    Duration after = lifespan.after();
    return Expiry.of(
        after == null ? null : Instant.ofEpochMilli(births.of(branch).timeMillis()).plus(after),
        lifespan.whenIdle(),
        branch.updatedAtMillis(),
        lifespan.branches());
  }

  private void save(Ref branch, @Nullable Lifetime lifetime) {
    Bytes key = keyOf(branch.name());
    long birth = births.of(branch).sequence();
    Bytes value =
        lifetime == null ? null : new StoredLifetime(birth, clock.millis(), lifetime).encode();
    RefManager.untilDone(
        branch.name().value(),
        () -> {
          Bytes before = store.record(key);
          if (before != null && StoredLifetime.decode(before).birth() > birth) {
            throw new CatalogException(
                ErrorCode.BRANCH_MOVED,
                "%s was deleted and created again meanwhile".formatted(branch.name()));
          }
          return Optional.of(store.updateRecords(List.of(new RecordUpdate(key, before, value))))
              .filter(landed -> landed);
        });
  }

  private Ref requireBranch(String name) {
    Ref ref = revisions.requireRef(name);
    if (ref.kind() != Ref.Kind.BRANCH) {
      throw CatalogException.invalid("'%s' is a tag, and only branches expire".formatted(name));
    }
    return ref;
  }

  private void checkMortal(String name) {
    if (name.equals(revisions.defaultBranch())) {
      throw new CatalogException(
          ErrorCode.DEFAULT_BRANCH, "%s is the default branch, and never expires".formatted(name));
    } else if (policies.current().policy().protectionOf(name).isProtected()) {
      throw new CatalogException(
              ErrorCode.BRANCH_PROTECTED, "%s is protected: it never expires".formatted(name))
          .withHint("Change the policy first.");
    }
  }

  private Stream<KeyValue> stored() {
    return store.records(PREFIX);
  }

  private static Bytes keyOf(RefName name) {
    return new Encoder().raw(PREFIX).raw(Bytes.utf8(name.value())).toBytes();
  }

  private static String nameOf(KeyValue record) {
    return record.key().asUtf8().substring(PREFIX.length());
  }
}
