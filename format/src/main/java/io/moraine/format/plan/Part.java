package io.moraine.format.plan;

/**
 * A share of a scan's files. It is a range of the scan's snapshots, of which the first may be cut
 * to a range of its manifests, of which the first may start at an entry. Ends are exclusive.
 */
record Part(int snapshot, int snapshotEnd, int manifest, int manifestEnd, long entry) {
  static final int ALL = Integer.MAX_VALUE;
  static final Part WHOLE = ofSnapshots(0, ALL);

  static Part ofSnapshots(int from, int end) {
    return new Part(from, end, 0, ALL, 0);
  }
}
