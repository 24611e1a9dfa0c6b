/** The version-control API at {@code /api/v1}. */
@NullMarked
package io.moraine.server.api;

import org.jspecify.annotations.NullMarked;
