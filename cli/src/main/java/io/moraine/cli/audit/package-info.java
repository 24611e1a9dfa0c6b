/** Checks in the CLI: running those that are SQL, reporting results, and showing them. */
@NullMarked
package io.moraine.cli.audit;

import org.jspecify.annotations.NullMarked;
