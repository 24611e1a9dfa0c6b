/** Nessie's API v2: its paths, JSON and filters. The core decides all else. */
@NullMarked
package io.moraine.server.nessie;

import org.jspecify.annotations.NullMarked;
