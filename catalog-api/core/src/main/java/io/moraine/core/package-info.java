/** The catalog, free of HTTP. {@link io.moraine.core.Catalog} wires its parts together. */
@NullMarked
package io.moraine.core;

import org.jspecify.annotations.NullMarked;
