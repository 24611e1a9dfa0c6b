/** The commands that manage webhooks. */
@NullMarked
package io.moraine.cli.webhook;

import org.jspecify.annotations.NullMarked;
