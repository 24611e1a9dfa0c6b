/** Byte strings, content hashes, and the primitives of every stored format. */
@NullMarked
package io.moraine.versionstore.encoding;

import org.jspecify.annotations.NullMarked;
