/**
 * Commits, refs and their history. {@link io.moraine.versionstore.VersionStore} is the way in. The
 * store knows keys and bytes; what they mean is the catalog's business.
 */
@NullMarked
package io.moraine.versionstore;

import org.jspecify.annotations.NullMarked;
