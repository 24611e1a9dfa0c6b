/**
 * What differs between two versions of a table or view, worked out from metadata alone, and the
 * reader of manifests that other packages share.
 */
@NullMarked
package io.moraine.format.diff;

import org.jspecify.annotations.NullMarked;
