package io.moraine.server.webhook;

import io.moraine.client.api.EventType;
import io.moraine.client.api.Webhook;
import io.moraine.core.revision.Glob;
import io.moraine.versionstore.ref.RefName;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.net.URI;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A webhook. One that is added again under the same name has a new id. */
@Entity
@Table(name = "webhooks")
class WebhookRow extends PanacheEntityBase {
  @Id String id = "";
  String name = "";
  String url = "";
  String branch = "";
  String events = "";
  String secret = "";
  String author = "";
  long timeMillis;

  static WebhookRow of(
      String name, URI url, String branch, Set<EventType> events, String author, Instant time) {
    WebhookRow row = new WebhookRow();
    row.id = UUID.randomUUID().toString();
    row.name = name;
    row.url = url.toString();
    row.branch = branch;
    row.events = events.stream().map(EventType::name).collect(Collectors.joining(","));
    row.secret = Signatures.newSecret();
    row.author = author;
    row.timeMillis = time.toEpochMilli();
    return row;
  }

  /** Sorted here, since a database's order of text depends on its locale. */
  static List<WebhookRow> all() {
    return WebhookRow.<WebhookRow>listAll().stream()
        .sorted(Comparator.comparing(hook -> hook.name))
        .toList();
  }

  List<EventType> eventTypes() {
    return Stream.of(events.split(",")).map(EventType::valueOf).toList();
  }

  boolean watches(RefName ref) {
    return new Glob(branch).matches(ref.value());
  }

  Webhook toWebhook(long retrying, @Nullable String shownSecret) {
    return new Webhook(
        name,
        url,
        branch,
        eventTypes(),
        author,
        Instant.ofEpochMilli(timeMillis),
        retrying,
        shownSecret);
  }
}
