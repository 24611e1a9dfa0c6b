/** {@code moraine policy}: applying the catalog's policy, and reading its versions. */
@NullMarked
package io.moraine.cli.policy;

import org.jspecify.annotations.NullMarked;
