/**
 * {@code moraine demo}: a write-audit-publish story. It reaches the server only over HTTP, through
 * Iceberg's REST client and Moraine's Java client, as any user's program would.
 */
@NullMarked
package io.moraine.server.demo;

import org.jspecify.annotations.NullMarked;
