package io.moraine.examples;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Lends each server to one test at a time, which may then move main or kill it. There are never
 * more servers than threads that run tests.
 */
final class Deployments implements AutoCloseable {
  private final Storage storage;
  private final Deque<Deployment> idle = new ConcurrentLinkedDeque<>();

  Deployments(Storage storage) {
    this.storage = storage;
  }

  Deployment borrow() {
    Deployment ready = idle.pollFirst();
    return ready == null ? Deployment.start(storage) : ready;
  }

  void giveBack(Deployment deployment) {
    idle.addFirst(deployment);
  }

  @Override
  public void close() {
    idle.forEach(Deployment::close);
  }
}
