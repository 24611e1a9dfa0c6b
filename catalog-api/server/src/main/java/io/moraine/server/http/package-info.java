/** What both APIs share: guards, request bodies, callers and errors. */
@NullMarked
package io.moraine.server.http;

import org.jspecify.annotations.NullMarked;
