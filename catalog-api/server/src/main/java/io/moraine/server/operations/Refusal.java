package io.moraine.server.operations;

/** Why a request was turned away or dropped, as a label of a metric. */
enum Refusal {
  REQUESTS,
  MEMORY,
  /** A queue behind admission was full, such as a branch's. */
  QUEUE,
  SLOW_CLIENT,
  SHUTDOWN
}
