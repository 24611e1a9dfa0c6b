/** The catalog's policy: which branches are protected, and by which checks. No branch holds it. */
@NullMarked
package io.moraine.core.policy;

import org.jspecify.annotations.NullMarked;
