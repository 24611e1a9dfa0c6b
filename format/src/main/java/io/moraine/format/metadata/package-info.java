/** Table and view metadata: building it from clients' requests, and keeping it in files. */
@NullMarked
package io.moraine.format.metadata;

import org.jspecify.annotations.NullMarked;
