/** Serves the files of the web UI, which talks to the server through {@code /api/v1} alone. */
@NullMarked
package io.moraine.server.ui;

import org.jspecify.annotations.NullMarked;
