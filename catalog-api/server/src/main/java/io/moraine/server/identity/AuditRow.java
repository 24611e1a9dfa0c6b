package io.moraine.server.identity;

import io.moraine.client.api.AuditEvent;
import io.moraine.client.api.AuditKind;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A stored {@link AuditEvent}. One that was written later has a higher id. */
@Entity
@Table(name = "audit_events")
class AuditRow extends PanacheEntityBase {
  private static final int MAX_ACTION_CHARS = 300;
  private static final int MAX_DETAIL_CHARS = 1000;

  @Id
  @GeneratedValue(generator = "audit_event_ids")
  @SequenceGenerator(name = "audit_event_ids", allocationSize = 1)
  long id;

  long timeMillis;

  @Enumerated(EnumType.STRING)
  AuditKind kind = AuditKind.ADMINISTRATION;

  @Nullable String principal;
  String action = "";
  String detail = "";
  @Nullable String requestId;
  @Nullable String address;

  static AuditRow of(AuditKind kind, Origin origin, String action, String detail) {
    AuditRow row = new AuditRow();
    row.timeMillis = origin.time().toEpochMilli();
    row.kind = kind;
    row.principal = origin.principal();
    row.action = line(action, MAX_ACTION_CHARS);
    row.detail = line(detail, MAX_DETAIL_CHARS);
    String requestId = origin.requestId();
    row.requestId = requestId == null ? null : line(requestId, MAX_ACTION_CHARS);
    row.address = origin.address();
    return row;
  }

  private static String line(String text, int maxChars) {
    String start = text.substring(0, Math.min(text.length(), maxChars));
    return Secrets.hiddenIn(start).replaceAll("[\\p{Cc}\\p{Cs}]+", " ")
        + (text.length() > maxChars ? "..." : "");
  }

  AuditEvent toEvent() {
    return new AuditEvent(
        id, Instant.ofEpochMilli(timeMillis), kind, principal, action, detail, requestId, address);
  }
}
