/** Namespaces, tables and views as entries of a commit's tree. */
@NullMarked
package io.moraine.core.entry;

import org.jspecify.annotations.NullMarked;
