/** The history of checks: what was run, on what, and how it ended. */
@NullMarked
package io.moraine.server.runs;

import org.jspecify.annotations.NullMarked;
