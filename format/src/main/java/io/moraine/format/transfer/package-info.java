/** Iceberg tables and views on their way from one catalog to another, with their files in place. */
@NullMarked
package io.moraine.format.transfer;

import org.jspecify.annotations.NullMarked;
