/** Write-audit-publish for a stream: a Flink sink on a branch, which is merged as it runs. */
@NullMarked
package io.moraine.flink;

import org.jspecify.annotations.NullMarked;
