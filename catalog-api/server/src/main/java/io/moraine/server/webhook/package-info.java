/**
 * Tells other systems of events. The reflog is the outbox, so a commit writes nothing more: each
 * webhook has a cursor into it for each ref. Failed checks move no ref, and wait in a table.
 */
@NullMarked
package io.moraine.server.webhook;

import org.jspecify.annotations.NullMarked;
