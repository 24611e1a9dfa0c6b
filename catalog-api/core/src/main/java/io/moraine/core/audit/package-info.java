/** Checks a draft against its branch's policy, and keeps previews and reported results. */
@NullMarked
package io.moraine.core.audit;

import org.jspecify.annotations.NullMarked;
