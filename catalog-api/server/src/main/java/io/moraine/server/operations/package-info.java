/** Settings and routes for logs, metrics and overload. */
@NullMarked
package io.moraine.server.operations;

import org.jspecify.annotations.NullMarked;
