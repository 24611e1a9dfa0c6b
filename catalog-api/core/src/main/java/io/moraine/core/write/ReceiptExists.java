package io.moraine.core.write;

/** Another try of the same request got there first. */
final class ReceiptExists extends RuntimeException {
  private static final long serialVersionUID = 1;
}
