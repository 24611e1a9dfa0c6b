/** Write-audit-publish with Spark and Java, to read and to run against a server of your own. */
@NullMarked
package io.moraine.examples;

import org.jspecify.annotations.NullMarked;
