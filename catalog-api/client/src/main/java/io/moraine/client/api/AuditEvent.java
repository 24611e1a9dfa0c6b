package io.moraine.client.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the audit log.
 *
 * @param action such as {@code token.create}, or the method and path of a request
 * @param detail what it was done to, or why it was refused
 * @param address the other end of the connection, which may be a proxy
 */
public record AuditEvent(
    long id,
    Instant time,
    AuditKind kind,
    @Nullable String principal,
    String action,
    String detail,
    @Nullable String requestId,
    @Nullable String address) {}
