/** The path of every commit: the gate, a draft, its preconditions, retries and receipts. */
@NullMarked
package io.moraine.core.write;

import org.jspecify.annotations.NullMarked;
