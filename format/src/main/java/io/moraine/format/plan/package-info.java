/** Plans scans for Iceberg's REST protocol, a bounded page at a time and without state. */
@NullMarked
package io.moraine.format.plan;

import org.jspecify.annotations.NullMarked;
