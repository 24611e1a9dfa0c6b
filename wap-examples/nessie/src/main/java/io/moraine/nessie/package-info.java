/** Branching and merging in Spark SQL, through Nessie's extensions. */
@NullMarked
package io.moraine.nessie;

import org.jspecify.annotations.NullMarked;
