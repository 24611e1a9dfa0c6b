/**
 * An immutable sorted map stored as content-addressed nodes (a prolly tree). Where nodes are cut
 * depends on the keys alone, so equal contents give an equal root whatever the order of edits, an
 * edit writes O(log n) nodes, and a diff skips every shared subtree.
 */
@NullMarked
package io.moraine.versionstore.tree;

import org.jspecify.annotations.NullMarked;
