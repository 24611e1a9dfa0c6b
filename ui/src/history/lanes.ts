/** Lines that find no free lane share one more column, which is drawn as a bundle. */
export const MAX_LANES = 10;
export const BUNDLE = MAX_LANES;

interface Vertex {
  id: string;
  parents: readonly string[];
}

/** What to draw beside one commit. */
export interface GraphRow {
  lane: number;
  /** The lanes that come from above and end at the commit: lines from its children. */
  incoming: number[];
  /** For each parent, the lane in which the line to it leaves. */
  outgoing: number[];
  /** The lanes that go by without touching the commit. */
  passing: number[];
}

/**
 * Assigns lanes to the commits of one log, which arrive children first. A lane waits for one commit
 * and never shifts. A first parent inherits its child's lane, so a branch's own line is straight.
 * Each commit costs the same, however long and wide the history is.
 */
export class LaneLayout {
  readonly rows: GraphRow[] = [];
  /** The number of columns that the rows so far need. */
  width = 1;
  private readonly awaited = new Array<string | undefined>(MAX_LANES).fill(undefined);
  private readonly bundled = new Set<string>();

  /** Takes the log as far as it is known, and lays out only the commits that are new. */
  extend(log: readonly Vertex[]): this {
    for (const commit of log.slice(this.rows.length)) this.rows.push(this.place(commit));
    return this;
  }

  private place({ id, parents }: Vertex): GraphRow {
    const incoming: number[] = [];
    const passing: number[] = [];
    this.awaited.forEach((commit, lane) => {
      if (commit === id) {
        incoming.push(lane);
        this.awaited[lane] = undefined;
      } else if (commit !== undefined) passing.push(lane);
    });
    if (this.bundled.delete(id)) incoming.push(BUNDLE);
    if (this.bundled.size > 0) passing.push(BUNDLE);

    const lane = incoming[0] ?? this.freeLane();
    const outgoing = parents.map((parent, position) => {
      const next = position === 0 && lane !== BUNDLE ? lane : this.laneTowards(parent);
      if (next === BUNDLE) this.bundled.add(parent);
      else this.awaited[next] = parent;
      return next;
    });
    this.width = Math.max(this.width, Math.max(lane, ...outgoing) + 1);
    return { lane, incoming, outgoing, passing };
  }

  private laneTowards(parent: string): number {
    const waiting = this.awaited.indexOf(parent);
    return waiting < 0 ? this.freeLane() : waiting;
  }

  private freeLane(): number {
    const free = this.awaited.indexOf(undefined);
    return free < 0 ? BUNDLE : free;
  }
}
