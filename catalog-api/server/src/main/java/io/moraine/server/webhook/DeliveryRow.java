package io.moraine.server.webhook;

import io.moraine.client.api.WebhookDelivery;
import io.moraine.server.records.JsonText;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;

/**
 * The latest attempt at an event. Each attempt replaces the row, so a newer one has a higher id.
 */
@Entity
@Table(name = "webhook_deliveries")
class DeliveryRow extends PanacheEntityBase {
  @Id
  @GeneratedValue(generator = "webhook_delivery_ids")
  @SequenceGenerator(name = "webhook_delivery_ids", allocationSize = 1)
  long id;

  String webhookId = "";
  String eventId = "";
  boolean delivered;
  String json = "";

  static DeliveryRow of(String webhookId, WebhookDelivery delivery) {
    DeliveryRow row = new DeliveryRow();
    row.webhookId = webhookId;
    row.eventId = delivery.eventId();
    row.delivered = delivery.error() == null;
    row.json = JsonText.write(delivery);
    return row;
  }

  WebhookDelivery toDelivery() {
    return JsonText.read(json, WebhookDelivery.class);
  }
}
