/**
 * The Java client of the version-control API. It needs Jackson and the JDK only; tables are read
 * and written through Iceberg's own REST client.
 */
@NullMarked
package io.moraine.client;

import org.jspecify.annotations.NullMarked;
