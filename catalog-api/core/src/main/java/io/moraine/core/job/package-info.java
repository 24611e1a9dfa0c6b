/** Running work in the background, and knowing when the policy's routines are due. */
@NullMarked
package io.moraine.core.job;

import org.jspecify.annotations.NullMarked;
