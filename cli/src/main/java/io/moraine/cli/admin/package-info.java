/** Commands that look after a whole catalog. */
@NullMarked
package io.moraine.cli.admin;

import org.jspecify.annotations.NullMarked;
