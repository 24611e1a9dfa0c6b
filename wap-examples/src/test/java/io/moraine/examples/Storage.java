package io.moraine.examples;

/** Where a server keeps its warehouse. */
enum Storage {
  DISK,
  S3
}
