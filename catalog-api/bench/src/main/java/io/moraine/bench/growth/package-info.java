/** How speed and memory hold up as a catalog grows, and as a server runs on. */
@NullMarked
package io.moraine.bench.growth;

import org.jspecify.annotations.NullMarked;
