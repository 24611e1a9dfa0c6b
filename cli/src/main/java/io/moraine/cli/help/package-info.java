/** Help pages, usage errors and shell completion, all derived from the commands' annotations. */
@NullMarked
package io.moraine.cli.help;

import org.jspecify.annotations.NullMarked;
