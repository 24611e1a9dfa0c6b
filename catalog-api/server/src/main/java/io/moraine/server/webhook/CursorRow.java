package io.moraine.server.webhook;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;

/** The last move of a ref with which a webhook is done. */
@Entity
@Table(name = "webhook_cursors")
class CursorRow extends PanacheEntityBase {
  @EmbeddedId Lane lane = new Lane("", "");
  long refSequence;

  static CursorRow of(Lane lane, long sequence) {
    CursorRow row = new CursorRow();
    row.lane = lane;
    row.refSequence = sequence;
    return row;
  }
}
