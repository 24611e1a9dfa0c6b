package io.moraine.core.error;

import java.util.Locale;

/** A bound on what a request may ask. Its {@link #setting} names it in errors and configuration. */
public enum Limit {
  REQUEST_BYTES(32 << 20, "The size of a request's body, also after decompression"),
  JSON_DEPTH(200, "Nesting in a request's JSON"),
  NAME_BYTES(1024, "The size of a name, or of one level of a namespace"),
  NAMESPACE_DEPTH(32, "Levels of a namespace"),
  NAMESPACE_PROPERTIES_BYTES(64 << 10, "The size of all properties of one namespace"),
  MESSAGE_BYTES(64 << 10, "The size of a client's commit message"),
  TRANSACTION_TABLES(10_000, "Tables in one transaction"),
  BRANCH_QUEUE(128, "Writers that are running or waiting on one branch"),
  POLICY_BYTES(1 << 20, "The size of the policy"),
  REPORT_BYTES(256 << 10, "The size of a reported check's result"),
  CHECK_RUNS(2, "Merges and audits whose checks run at one time; others wait"),
  CHECK_SECONDS(120, "The time that the built-in checks of one merge may take"),
  CHECK_MEMORY_BYTES(64 << 20, "The heap that a built-in check may fill before it uses the disk"),
  ROW_REQUESTS(2, "Requests for rows that are running"),
  ROW_SECONDS(10, "The time that a request for rows may take"),
  ROW_READ_BYTES(512 << 20, "What a request for rows may read from the warehouse"),
  ROW_MEMORY_BYTES(96 << 20, "The heap that a request for rows may fill"),
  ROW_REPLY_BYTES(2 << 20, "The size of the rows in one reply"),
  JOB_THREADS(4, "Threads of one job, such as a garbage collection"),
  JOB_MEMORY_BYTES(384 << 20, "The heap that one job may fill"),
  JOB_QUEUE(100, "Jobs that are waiting");

  private final int defaultValue;
  private final String meaning;

  Limit(int defaultValue, String meaning) {
    this.defaultValue = defaultValue;
    this.meaning = meaning;
  }

  public int defaultValue() {
    return defaultValue;
  }

  /** What it bounds, as the start of a sentence. */
  public String meaning() {
    return meaning;
  }

  public String setting() {
    return "max-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
