package io.moraine.core.gc;

/** The ref for whose sake something is kept. */
record Holder(String ref, GcReport.Reason reason) {
  /** For what is kept without a known ref, such as a commit that arrives during a run. */
  static final Holder NONE = new Holder("", GcReport.Reason.HEAD);
}
