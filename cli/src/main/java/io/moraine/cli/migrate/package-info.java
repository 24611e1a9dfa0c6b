/** Moving a lake into the catalog and out of it, without copying data. */
@NullMarked
package io.moraine.cli.migrate;

import org.jspecify.annotations.NullMarked;
