/**
 * The rows that two versions of a table do not have in common. {@code DiffPlan} finds the rows that
 * may differ from manifests and deletes, {@code Sieve} cancels those that a rewrite only copied,
 * and {@code Pairing} compares the rest exactly, in sorted order. {@code FirstRows} uses the same
 * readers for a preview of one version.
 */
@NullMarked
package io.moraine.format.rowdiff;

import org.jspecify.annotations.NullMarked;
