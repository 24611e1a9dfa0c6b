package io.moraine.server.webhook;

import io.moraine.client.api.WebhookEvent;
import io.moraine.server.records.JsonText;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;
import java.util.List;

/** A failed check that waits to be delivered. It outlives its run, should that be dropped. */
@Entity
@Table(name = "webhook_failed_checks")
class FailedCheckRow extends PanacheEntityBase {
  @Id
  @GeneratedValue(generator = "webhook_failed_check_ids")
  @SequenceGenerator(name = "webhook_failed_check_ids", allocationSize = 1)
  long id;

  String webhookId = "";
  String refName = "";
  String json = "";

  static FailedCheckRow of(String webhookId, WebhookEvent event) {
    FailedCheckRow row = new FailedCheckRow();
    row.webhookId = webhookId;
    row.refName = event.data().ref();
    row.json = JsonText.write(event);
    return row;
  }

  static List<String> refNames() {
    return getEntityManager()
        .createQuery("select distinct refName from FailedCheckRow", String.class)
        .getResultList();
  }

  WebhookEvent toEvent() {
    return JsonText.read(json, WebhookEvent.class);
  }
}
