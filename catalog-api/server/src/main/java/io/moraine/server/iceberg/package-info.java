/** The Iceberg REST catalog at {@code /iceberg}. The route's prefix names the revision. */
@NullMarked
package io.moraine.server.iceberg;

import org.jspecify.annotations.NullMarked;
