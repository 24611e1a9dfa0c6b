package io.moraine.server.identity;

import io.moraine.client.api.AuditKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Events that wait to be written. Past a kind's bound they are only counted. */
final class AuditBacklog {
  private static final int MAX_UNAUTHENTICATED = 20;
  private static final int MAX_PER_PRINCIPAL = 200;
  private static final int MAX_OF_A_KIND = 10_000;

  private final Map<AuditKind, List<AuditRow>> waiting = new EnumMap<>(AuditKind.class);
  private final Map<AuditKind, Long> leftOut = new EnumMap<>(AuditKind.class);
  private final Map<String, Integer> byKindAndPrincipal = new HashMap<>();

  synchronized void add(AuditRow row) {
    List<AuditRow> ofKind = waiting.computeIfAbsent(row.kind, kind -> new ArrayList<>());
    boolean fits =
        ofKind.size()
                < (row.kind == AuditKind.UNAUTHENTICATED ? MAX_UNAUTHENTICATED : MAX_OF_A_KIND)
            && byKindAndPrincipal.merge(row.kind + " " + row.principal, 1, Integer::sum)
                <= MAX_PER_PRINCIPAL;
    if (fits) {
      ofKind.add(row);
    } else {
      leftOut.merge(row.kind, 1L, Long::sum);
    }
  }

  /** Empties it. The oldest come first, and then an event for each count. */
  synchronized List<AuditRow> take() {
    List<AuditRow> rows = new ArrayList<>();
    waiting.values().forEach(rows::addAll);
    rows.sort(Comparator.comparingLong(row -> row.timeMillis));
    leftOut.forEach(
        (kind, count) ->
            rows.add(
                AuditRow.of(
                    kind,
                    new Origin(null, null, null, Instant.now()),
                    "audit.overflow",
                    count + " more, too many to record one by one")));
    waiting.clear();
    leftOut.clear();
    byKindAndPrincipal.clear();
    return rows;
  }
}
