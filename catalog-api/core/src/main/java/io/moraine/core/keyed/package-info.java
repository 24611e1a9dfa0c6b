/**
 * The catalog as Nessie's clients see it: one value under each key, read at a commit of a ref, and
 * written against the commit at which it was read.
 */
@NullMarked
package io.moraine.core.keyed;

import org.jspecify.annotations.NullMarked;
