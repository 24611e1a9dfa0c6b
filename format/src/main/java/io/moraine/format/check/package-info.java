/** Built-in checks of one table's rows and schema, from statistics where those are enough. */
@NullMarked
package io.moraine.format.check;

import org.jspecify.annotations.NullMarked;
