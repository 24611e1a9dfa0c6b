package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds a webhook.
 *
 * @param branch a name, or a glob in which {@code *} matches anything; all refs when absent
 * @param events commits, merges and failed checks when absent
 */
public record WebhookRequest(
    String name, String url, @Nullable String branch, @Nullable List<EventType> events) {}
