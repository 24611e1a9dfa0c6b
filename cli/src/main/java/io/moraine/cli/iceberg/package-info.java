/** The CLI as an Iceberg engine: it reaches tables through the REST catalog, and files directly. */
@NullMarked
package io.moraine.cli.iceberg;

import org.jspecify.annotations.NullMarked;
