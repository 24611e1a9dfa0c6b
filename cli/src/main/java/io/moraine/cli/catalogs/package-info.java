/** Other Iceberg catalogs, as {@code import} reads them and {@code export} writes them. */
@NullMarked
package io.moraine.cli.catalogs;

import org.jspecify.annotations.NullMarked;
