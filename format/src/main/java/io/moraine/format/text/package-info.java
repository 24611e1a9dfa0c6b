/** The wording that messages share. */
@NullMarked
package io.moraine.format.text;

import org.jspecify.annotations.NullMarked;
