/**
 * What a caller may do: its grants, and what they let it see at a revision. Who the caller is, and
 * where grants are kept, is the server's business.
 */
@NullMarked
package io.moraine.core.access;

import org.jspecify.annotations.NullMarked;
