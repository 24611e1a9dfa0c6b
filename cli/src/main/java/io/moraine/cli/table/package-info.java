/** Commands that list, describe, create, change and drop tables. */
@NullMarked
package io.moraine.cli.table;

import org.jspecify.annotations.NullMarked;
