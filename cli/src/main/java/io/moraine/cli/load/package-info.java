/** {@code moraine load}: its options, its progress, and what it reports. */
@NullMarked
package io.moraine.cli.load;

import org.jspecify.annotations.NullMarked;
