/** Table definitions as people type them, and changes to them that leave every row right. */
@NullMarked
package io.moraine.format.ddl;

import org.jspecify.annotations.NullMarked;
