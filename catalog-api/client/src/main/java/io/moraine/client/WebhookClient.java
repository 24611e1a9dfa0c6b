package io.moraine.client;

import com.fasterxml.jackson.core.type.TypeReference;
import io.moraine.client.api.Page;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.Webhook;
import io.moraine.client.api.WebhookDelivery;
import io.moraine.client.api.WebhookRequest;

/** Webhooks, and what they were sent. {@link MoraineClient#webhooks} gives one. */
public final class WebhookClient {

  private final Transport transport;

  WebhookClient(Transport transport) {
    this.transport = transport;
  }

  /** Only this reply has the webhook's secret. */
  public Webhook add(WebhookRequest request) {
    return transport.post("webhooks", request, new TypeReference<>() {});
  }

  /** In the order of names. */
  public Page<Webhook> list(PageRequest page) {
    return transport.get(new Query("webhooks").with(page), new TypeReference<>() {});
  }

  /** Removes a webhook with all that it has not yet been sent, and returns it as it last stood. */
  public Webhook remove(String name) {
    return transport.delete(new Query("webhooks").with("webhook", name), new TypeReference<>() {});
  }

  /** The events that a webhook was sent, the latest attempt first. */
  public Page<WebhookDelivery> deliveries(String name, PageRequest page) {
    return transport.get(
        new Query("webhook-deliveries").with("webhook", name).with(page), new TypeReference<>() {});
  }
}
