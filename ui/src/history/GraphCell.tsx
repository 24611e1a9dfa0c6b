import { BUNDLE, type GraphRow } from "./lanes";

export const ROW_HEIGHT = 44;
const MIDDLE = ROW_HEIGHT / 2;
const LANE_WIDTH = 16;
const COLOURS = 5;

const centreOf = (lane: number) => (lane + 0.5) * LANE_WIDTH;
const classOf = (lane: number) => (lane === BUNDLE ? "lane-bundle" : `lane-${lane % COLOURS}`);

/** From the commit to where a lane meets the row's top or bottom edge. */
function curve(commitLane: number, lane: number, edge: number): string {
  return `M${centreOf(commitLane)} ${MIDDLE}Q${centreOf(lane)} ${MIDDLE} ${centreOf(lane)} ${edge}`;
}

/** One row's slice of the graph. A merge is a ring, and any other commit a dot. */
export function GraphCell({
  row: { lane, incoming, outgoing, passing },
  width,
  isMerge,
}: {
  row: GraphRow;
  width: number;
  isMerge: boolean;
}) {
  return (
    <svg
      className="commit-graph"
      width={width * LANE_WIDTH}
      height={ROW_HEIGHT}
      role="img"
      aria-label={isMerge ? "Merge commit" : "Commit"}
    >
      {passing.map((other) => (
        <path key={other} className={classOf(other)} d={`M${centreOf(other)} 0V${ROW_HEIGHT}`} />
      ))}
      {incoming.map((from) => (
        <path key={from} className={classOf(from)} d={curve(lane, from, 0)} />
      ))}
      {outgoing.map((to, parent) => (
        <path key={parent} className={classOf(to)} d={curve(lane, to, ROW_HEIGHT)} />
      ))}
      <circle
        className={isMerge ? `${classOf(lane)} merge` : classOf(lane)}
        cx={centreOf(lane)}
        cy={MIDDLE}
        r={isMerge ? 5 : 4}
      />
    </svg>
  );
}
