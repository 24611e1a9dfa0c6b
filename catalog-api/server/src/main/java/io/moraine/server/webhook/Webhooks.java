package io.moraine.server.webhook;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.CheckRun;
import io.moraine.client.api.EventType;
import io.moraine.client.api.Webhook;
import io.moraine.client.api.WebhookDelivery;
import io.moraine.client.api.WebhookRequest;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Nearest;
import io.moraine.core.revision.Glob;
import io.moraine.core.revision.Paging;
import io.moraine.server.records.Records;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.ref.RefFeed;
import io.moraine.versionstore.ref.RefName;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Clock;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Adds, lists and removes webhooks. */
@Singleton
public final class Webhooks {
  static final int MAX_WEBHOOKS = 100;

  private static final int MAX_GLOB_CHARS = 1024;
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
  private static final List<EventType> DEFAULT_EVENTS =
      List.of(EventType.COMMIT, EventType.MERGE, EventType.CHECK_FAILED);

  private final Records records;
  private final RefFeed feed;
  private final Dispatcher dispatcher;

  Webhooks(Records records, RefFeed feed, Dispatcher dispatcher) {
    this.records = records;
    this.feed = feed;
    this.dispatcher = dispatcher;
  }

  /** Adds a webhook for all that happens from now on. Only this reply has its secret. */
  public Webhook add(WebhookRequest request, String author) {
    WebhookRow hook =
        WebhookRow.of(
            checkName(request.name()),
            Targets.parse(request.url()),
            checkGlob(requireNonNullElse(request.branch(), "*")),
            checkEvents(requireNonNullElse(request.events(), DEFAULT_EVENTS)),
            author,
            Clock.systemUTC().instant());
    Targets.resolve(URI.create(hook.url));
    try {
      store(hook);
    } catch (CatalogException e) {
      // Another server may have stored the name since this one looked.
      if (e.code() == ErrorCode.STORAGE_FAILURE) {
        checkNameIsFree(hook, all());
      }
      throw e;
    } finally {
      dispatcher.reload();
    }
    return hook.toWebhook(0, hook.secret);
  }

  private static void checkNameIsFree(WebhookRow hook, List<WebhookRow> stored) {
    if (stored.stream()
        .anyMatch(other -> other.name.equals(hook.name) && !other.id.equals(hook.id))) {
      throw new CatalogException(
              ErrorCode.NAME_TAKEN, "A webhook named '%s' already exists".formatted(hook.name))
          .withHint("Choose another name, or remove that webhook first.");
    }
  }

  private synchronized void store(WebhookRow hook) {
    List<WebhookRow> others = all();
    checkNameIsFree(hook, others);
    if (others.size() >= MAX_WEBHOOKS) {
      throw new CatalogException(
              ErrorCode.LIMIT_EXCEEDED, "A catalog has at most %d webhooks".formatted(MAX_WEBHOOKS))
          .withHint("Remove one first.");
    }
    Map<RefName, Long> start = feed.lastSequences(hook::watches);
    records.write(
        () -> {
          hook.persist();
          start.forEach(
              (ref, sequence) -> CursorRow.of(new Lane(hook.id, ref.value()), sequence).persist());
        });
  }

  /** In the order of names. */
  public Paging.Result<Webhook> list(Paging paging) {
    String from = paging.position(Decoder::text).orElse("");
    return paging
        .take(
            all().stream().filter(hook -> hook.name.compareTo(from) >= 0),
            hook -> new Encoder().text(hook.name))
        .map(this::describe);
  }

  /** Removes a webhook with all that it has not yet been sent, and returns it as it last stood. */
  public synchronized Webhook remove(String name) {
    WebhookRow hook = require(name);
    Webhook removed = describe(hook);
    dispatcher.dismiss(hook.id);
    try {
      records.write(
          () -> {
            WebhookRow.deleteById(hook.id);
            FailedCheckRow.delete("webhookId", hook.id);
          });
    } finally {
      dispatcher.reload();
    }
    return removed;
  }

  /** The latest attempt first. */
  public Paging.Result<WebhookDelivery> deliveries(String name, Paging paging) {
    String id = require(name).id;
    long from = paging.position(Decoder::number).orElse(Long.MAX_VALUE);
    List<DeliveryRow> rows =
        records.read(
            () ->
                DeliveryRow.<DeliveryRow>find(
                        "webhookId = ?1 and id <= ?2 order by id desc", id, from)
                    .range(0, paging.limit())
                    .list(),
            List.of());
    return paging
        .take(rows.stream(), row -> new Encoder().number(row.id))
        .map(DeliveryRow::toDelivery);
  }

  /** Call it in the transaction that keeps the run, and {@link #wake} after that. */
  public void queueIfFailed(CheckRun run) {
    if (run.checks().stream().noneMatch(Events::hasFailed)) {
      return;
    }
    RefName branch = new RefName(run.branch());
    long sequence = feed.lastSequence(branch);
    for (WebhookRow hook : WebhookRow.all()) {
      if (hook.watches(branch) && hook.eventTypes().contains(EventType.CHECK_FAILED)) {
        FailedCheckRow.of(hook.id, Events.ofFailedRun(run, sequence)).persist();
      }
    }
  }

  /** Has a branch's webhooks look for new events. */
  public void wake(String branch) {
    dispatcher.wake(new RefName(branch));
  }

  private List<WebhookRow> all() {
    return records.read(WebhookRow::all, List.of());
  }

  private WebhookRow require(String name) {
    List<WebhookRow> hooks = all();
    return hooks.stream()
        .filter(hook -> hook.name.equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new CatalogException(
                        ErrorCode.WEBHOOK_NOT_FOUND,
                        "There is no webhook named '%s'".formatted(name))
                    .withHint(
                        Nearest.hint(
                            name,
                            hooks.stream().map(hook -> hook.name),
                            "`moraine webhook list` shows them all.")));
  }

  private Webhook describe(WebhookRow hook) {
    return hook.toWebhook(
        records.read(() -> DeliveryRow.count("webhookId = ?1 and delivered = false", hook.id), 0L),
        null);
  }

  private static String checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw CatalogException.invalid("'%s' is not a valid name for a webhook".formatted(name))
          .withHint(
              "Use up to 64 letters, digits, '.', '_' and '-', and start with a letter or a"
                  + " digit.");
    }
    return name;
  }

  private static String checkGlob(String glob) {
    if (glob.length() > MAX_GLOB_CHARS || !new Glob(glob).canMatchRef()) {
      throw CatalogException.invalid("No branch can match '%s'".formatted(glob))
          .withHint("Give a name such as main, or a glob such as 'etl/*'.");
    }
    return glob;
  }

  private static Set<EventType> checkEvents(List<EventType> events) {
    if (events.isEmpty() || events.stream().anyMatch(Objects::isNull)) {
      throw CatalogException.invalid("'events' must name at least one event, and hold no null")
          .withHint("Leave it out for commits, merges and failed checks.");
    }
    return EnumSet.copyOf(events);
  }
}
