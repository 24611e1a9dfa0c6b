package io.moraine.versionstore.postgres;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.storage.Expectation;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Write;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One publish, as one call of a function in the database. So it takes one round trip, and no lock
 * is held while the database waits for a server.
 *
 * <p>An absent record has no row to lock, so the locks are advisory ones on hashes of keys:
 * exclusive for a key that is written, shared for one that is only expected. Every commit expects
 * the fence and the policy, and commits of different branches still sync together. Locks are taken
 * in the order of their numbers, and rows written in the order of their keys, so nothing deadlocks.
 */
final class Publication {
  /** Shared by all. Whoever takes it whole needs no other lock. Keys' locks are odd. */
  private static final int STORE_LOCK = 0;

  /** PostgreSQL has room for 64 locks for each connection by default. */
  private static final int MAX_KEY_LOCKS = 48;

  static final String FUNCTION_NAME = "version_store_publish";

  /**
   * Each statement sees all that was committed before it began, and so before the locks were won.
   */
  static final String FUNCTION =
      """
      create function version_store_publish(
          locks int[], exclusive boolean[],
          expected_spaces int[], expected_heads bytea[], expected_digests bytea[], expected_values bytea[],
          spaces int[], heads bytea[], digests bytea[], tails bytea[], new_values bytea[])
      returns boolean language plpgsql volatile set plan_cache_mode = force_generic_plan as $$
      declare
        store constant int := 'version_store'::regclass::oid::int;
      begin
        for i in 1 .. cardinality(locks) loop
          if exclusive[i] then
            perform pg_advisory_xact_lock(store, locks[i]);
          else
            perform pg_advisory_xact_lock_shared(store, locks[i]);
          end if;
        end loop;
        if exists (
            select from unnest(expected_spaces, expected_heads, expected_digests, expected_values)
              as e (space, head, digest, value)
            where e.value is distinct from (
              select s.value from version_store s
              where (s.space, s.head, s.digest) = (e.space, e.head, e.digest))) then
          return false;
        end if;
        insert into version_store as s (space, head, digest, tail, value)
          select * from unnest(spaces, heads, digests, tails, new_values)
            as w (space, head, digest, tail, value)
          where w.value is not null
          on conflict (space, head, digest) do update set value = excluded.value
          where s.value <> excluded.value;
        for i in 1 .. cardinality(spaces) loop
          if new_values[i] is null then
            delete from version_store s
            where (s.space, s.head, s.digest) = (spaces[i], heads[i], digests[i]);
          end if;
        end loop;
        return true;
      end $$
      """;

  private record Place(Space space, Bytes key) {
    static final Comparator<Place> ORDER =
        Comparator.comparingInt((Place place) -> place.space.code()).thenComparing(Place::key);
  }

  private final List<Expectation> expectations;
  private final List<Write> writes;

  Publication(List<Expectation> expectations, List<Write> given) {
    this.expectations = expectations;
    Map<Place, Write> last = new TreeMap<>(Place.ORDER);
    given.forEach(write -> last.put(new Place(write.space(), write.key()), write));
    // A guard comes as a write of the value that it expects.
    expectations.forEach(
        guard ->
            last.remove(
                new Place(guard.space(), guard.key()),
                new Write(guard.space(), guard.key(), guard.value())));
    writes = List.copyOf(last.values());
  }

  static int hash(Space space, Bytes key) {
    CRC32C checksum = new CRC32C();
    checksum.update(space.code());
    checksum.update(key.array());
    return (int) checksum.getValue();
  }

  /** Each lock, and whether it is exclusive. */
  private Map<Integer, Boolean> locks() {
    Map<Integer, Boolean> ofKeys = new TreeMap<>();
    expectations.forEach(expected -> ofKeys.put(hash(expected.space(), expected.key()) | 1, false));
    writes.stream()
        .filter(write -> !write.space().isWriteOnce())
        .forEach(write -> ofKeys.put(hash(write.space(), write.key()) | 1, true));
    // Writers of objects lock no key, so whoever expects or deletes one must keep them all out.
    if (ofKeys.size() > MAX_KEY_LOCKS
        || expectations.stream().anyMatch(expected -> expected.space().isWriteOnce())
        || writes.stream()
            .anyMatch(write -> write.space().isWriteOnce() && write.value() == null)) {
      return Map.of(STORE_LOCK, true);
    }
    Map<Integer, Boolean> all = new LinkedHashMap<>(Map.of(STORE_LOCK, false));
    all.putAll(ofKeys);
    return all;
  }

  /** In auto-commit mode, the driver returns only once the database has confirmed the commit. */
  boolean applyOn(Connection connection) throws SQLException {
    Map<Integer, Boolean> locks = locks();
    List<StoredKey> expected = expectations.stream().map(each -> StoredKey.of(each.key())).toList();
    List<StoredKey> written = writes.stream().map(each -> StoredKey.of(each.key())).toList();
    List<Object> arguments =
        List.of(
            locks.keySet().stream().mapToInt(Integer::intValue).toArray(),
            connection.createArrayOf("boolean", locks.values().toArray(Boolean[]::new)),
            expectations.stream().mapToInt(each -> each.space().code()).toArray(),
            column(expected, StoredKey::head),
            column(expected, StoredKey::digest),
            column(expectations, Expectation::value),
            writes.stream().mapToInt(each -> each.space().code()).toArray(),
            column(written, StoredKey::head),
            column(written, StoredKey::digest),
            column(written, StoredKey::tail),
            column(writes, Write::value));
    try (PreparedStatement call =
        connection.prepareStatement(
            "select version_store_publish(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
      for (int i = 0; i < arguments.size(); i++) {
        call.setObject(i + 1, arguments.get(i));
      }
      try (ResultSet result = call.executeQuery()) {
        result.next();
        return result.getBoolean(1);
      }
    }
  }

  private static <T> byte[][] column(List<T> rows, Function<T, @Nullable Bytes> field) {
    byte[][] column = new byte[rows.size()][];
    for (int i = 0; i < column.length; i++) {
      Bytes value = field.apply(rows.get(i));
      if (value != null) {
        column[i] = value.array();
      }
    }
    return column;
  }
}
