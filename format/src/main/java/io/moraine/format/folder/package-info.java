/**
 * Makes a table of Parquet files where they lie, and keeps it up with them. The files are a Hive
 * folder's, or those that another format's log lists.
 */
@NullMarked
package io.moraine.format.folder;

import org.jspecify.annotations.NullMarked;
