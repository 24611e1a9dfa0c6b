/** The commands that list, create, change and drop namespaces. */
@NullMarked
package io.moraine.cli.namespace;

import org.jspecify.annotations.NullMarked;
