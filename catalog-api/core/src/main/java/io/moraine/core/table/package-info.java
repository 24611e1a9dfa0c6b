/** The operations of an Iceberg catalog on namespaces, tables and views. */
@NullMarked
package io.moraine.core.table;

import org.jspecify.annotations.NullMarked;
