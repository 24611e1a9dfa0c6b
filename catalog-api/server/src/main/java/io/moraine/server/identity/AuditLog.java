package io.moraine.server.identity;

import io.moraine.client.api.AuditEvent;
import io.moraine.client.api.AuditFilter;
import io.moraine.client.api.AuditKind;
import io.moraine.core.error.CatalogException;
import io.moraine.core.revision.Paging;
import io.moraine.server.records.Records;
import io.moraine.server.startup.ServerSettings;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The audit log. Events of requests are written together once a second, with one sync. */
@Singleton
public final class AuditLog {
  private static final Logger LOG = Logger.getLogger(AuditLog.class);
  private static final long INTERVAL_MILLIS = 1000;

  /** A trim counts all events of a kind, so it is done only once in this share. */
  private static final int TRIMS_PER_BOUND = 100;

  /** How many events of a kind are one principal's. No principal is the empty name. */
  private record Share(String principal, long events) {}

  private final Records records;
  private final AuthSettings settings;
  private final AuditBacklog backlog = new AuditBacklog();
  private final Map<AuditKind, Integer> untilTrim = new ConcurrentHashMap<>();
  private final ScheduledExecutorService writer =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "moraine-audit");
            thread.setDaemon(true);
            return thread;
          });

  /** What the last write failed to store. */
  private List<AuditRow> unwritten = List.of();

  AuditLog(Records records, ServerSettings settings) {
    this.records = records;
    this.settings = settings.auth();
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  void start(@Observes StartupEvent event) {
    if (settings.isOn()) {
      writer.scheduleWithFixedDelay(
          this::flushOrWarn, INTERVAL_MILLIS, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  void stop(@Observes ShutdownEvent event) {
    writer.shutdown();
    flushOrWarn();
  }

  /** Does not block. */
  void add(AuditRow row) {
    backlog.add(row);
  }

  /** The newest first. */
  public Paging.Result<AuditEvent> list(AuditFilter filter, Paging paging) {
    flush();
    Map<String, Object> values = new HashMap<>();
    StringBuilder query = new StringBuilder("id <= :id");
    values.put("id", paging.position(Decoder::number).orElse(Long.MAX_VALUE));
    BiConsumer<String, @Nullable Object> where =
        (condition, value) -> {
          if (value instanceof String text && text.indexOf('\0') >= 0) {
            throw CatalogException.invalid("A filter cannot hold a NUL character");
          }
          if (value != null) {
            String name = "value" + values.size();
            query.append(" and ").append(condition).append(" :").append(name);
            values.put(name, value);
          }
        };
    where.accept("kind =", filter.kind());
    where.accept("principal =", filter.principal());
    where.accept("action =", filter.action());
    where.accept("requestId =", filter.requestId());
    where.accept("timeMillis >=", millis(filter.since()));
    where.accept("timeMillis <", millis(filter.until()));
    List<AuditRow> rows =
        records.read(
            () ->
                AuditRow.<AuditRow>find(query + " order by id desc", values)
                    .range(0, paging.limit())
                    .list(),
            List.of());
    return paging.take(rows.stream(), row -> new Encoder().number(row.id)).map(AuditRow::toEvent);
  }

  private static @Nullable Long millis(@Nullable Instant time) {
    return time == null ? null : time.toEpochMilli();
  }

  /** Writes inside the caller's transaction. */
  void persist(List<AuditRow> rows) {
    Set<AuditKind> due = EnumSet.noneOf(AuditKind.class);
    for (AuditRow row : rows) {
      // A transaction that was rolled back has left an id in it.
      row.id = 0;
      row.persist();
      if (untilTrim.merge(row.kind, -1, Integer::sum) < 0) {
        due.add(row.kind);
      }
    }
    due.forEach(this::trim);
  }

  private void trim(AuditKind kind) {
    untilTrim.put(kind, settings.auditEventsKept() / TRIMS_PER_BOUND);
    List<Share> shares =
        AuditRow.getEntityManager()
            .createQuery(
                "select coalesce(principal, ''), count(*) from AuditRow where kind = ?1 group by"
                    + " principal",
                Object[].class)
            .setParameter(1, kind)
            .getResultList()
            .stream()
            .map(row -> new Share((String) row[0], (Long) row[1]))
            .sorted(Comparator.comparingLong(Share::events))
            .toList();
    // Small shares stay whole and the large ones split the rest, so a flood pushes out only itself.
    long room = settings.auditEventsKept();
    for (int at = 0; at < shares.size(); at++) {
      Share share = shares.get(at);
      long kept = Math.min(share.events(), room / (shares.size() - at));
      room -= kept;
      if (kept < share.events()) {
        keepLatest(kind, share.principal(), (int) kept);
      }
    }
  }

  private static void keepLatest(AuditKind kind, String principal, int count) {
    String own = "kind = ?1 and coalesce(principal, '') = ?2";
    Records.firstIdAfter(
            count,
            "select id from AuditRow where " + own + " order by kind, id desc",
            kind,
            principal)
        .ifPresent(newest -> AuditRow.delete(own + " and id <= ?3", kind, principal, newest));
  }

  private synchronized void flush() {
    write(unwritten);
    write(backlog.take());
  }

  private void write(List<AuditRow> rows) {
    if (!rows.isEmpty()) {
      unwritten = rows;
      records.write(() -> persist(rows));
      unwritten = List.of();
    }
  }

  private void flushOrWarn() {
    try {
      flush();
    } catch (RuntimeException e) {
      LOG.error("The audit log waits to be written: " + e.getMessage());
    }
  }
}
