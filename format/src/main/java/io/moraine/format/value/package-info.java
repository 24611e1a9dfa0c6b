/** Single values as people spell them: what type some text has, and which value it means. */
@NullMarked
package io.moraine.format.value;

import org.jspecify.annotations.NullMarked;
