/**
 * The three-way merge of one table. {@link io.moraine.format.merge.TableMerge} is the way in. A
 * wrong merge corrupts data silently, so whatever the rules do not cover is a conflict.
 */
@NullMarked
package io.moraine.format.merge;

import org.jspecify.annotations.NullMarked;
