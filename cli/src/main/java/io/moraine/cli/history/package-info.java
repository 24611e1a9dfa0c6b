/** Commands that read commits and what they changed. */
@NullMarked
package io.moraine.cli.history;

import org.jspecify.annotations.NullMarked;
