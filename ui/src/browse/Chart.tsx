import { useId, useMemo, type KeyboardEvent, type PointerEvent } from "react";
import type { Schemas } from "../api/client";
import { count, shortId } from "../format";
import type { Measure } from "./entries";
import { FRAME, nearest, plot } from "./plot";

const MAX_DOTS = 40;

interface Props {
  measure: Measure;
  /** Oldest first. */
  versions: Schemas["TableVersion"][];
  cursor: number;
  onMove: (cursor: number) => void;
}

/** One total over time. To the keyboard and to screen readers it is a slider over the versions. */
export function Chart({ measure, versions, cursor, onMove }: Props) {
  const { points, line, levels, times } = useMemo(
    () => plot(versions, measure),
    [versions, measure],
  );
  const summaryId = useId();
  const last = versions.length - 1;
  const valueAt = (at: number) => {
    const value = versions[at]?.[measure.key];
    return value === undefined ? "unknown" : measure.format(value);
  };
  const commit = versions[cursor]?.commit;
  const point = points[cursor];
  if (!commit || !point) return null;
  const when = new Date(commit.time).toLocaleString("en", {
    dateStyle: "medium",
    timeStyle: "short",
  });

  const onKeyDown = (event: KeyboardEvent) => {
    const leap = Math.ceil(versions.length / 10);
    const wanted = {
      ArrowLeft: cursor - 1,
      ArrowDown: cursor - 1,
      ArrowRight: cursor + 1,
      ArrowUp: cursor + 1,
      PageDown: cursor - leap,
      PageUp: cursor + leap,
      Home: 0,
      End: last,
    }[event.key];
    if (wanted === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    onMove(Math.max(0, Math.min(wanted, last)));
  };
  const onPointer = ({ clientX, currentTarget }: PointerEvent) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    onMove(nearest(points, ((clientX - left) / width) * FRAME.width));
  };

  return (
    <figure className="box chart">
      <figcaption>
        <span className="row">
          <span className="grow muted">{measure.title}</span>
          <strong>{valueAt(cursor)}</strong>
        </span>
        <span className="row small muted">
          <span className="grow">{when}</span>
          <span className="mono">{shortId(commit.id)}</span>
        </span>
      </figcaption>
      <div
        role="slider"
        tabIndex={0}
        aria-label={`${measure.title} over time`}
        aria-describedby={summaryId}
        aria-valuemin={1}
        aria-valuemax={versions.length}
        aria-valuenow={cursor + 1}
        aria-valuetext={`${valueAt(cursor)} on ${when}`}
        onKeyDown={onKeyDown}
        onPointerDown={onPointer}
        onPointerMove={onPointer}
      >
        <svg viewBox={`0 0 ${FRAME.width} ${FRAME.height}`} aria-hidden="true">
          {levels.map(({ y, label }) => (
            <g key={y}>
              <line className="chart-level" x1={FRAME.left} x2={FRAME.right} y1={y} y2={y} />
              <text x={FRAME.left - 8} y={y + 4} textAnchor="end">
                {label}
              </text>
            </g>
          ))}
          {times.map(({ x, anchor, label }) => (
            <text key={anchor} x={x} y={FRAME.height - 6} textAnchor={anchor}>
              {label}
            </text>
          ))}
          <line
            className="chart-cursor"
            x1={point.x}
            x2={point.x}
            y1={FRAME.top}
            y2={FRAME.bottom}
          />
          <path d={line} />
          {points.length <= MAX_DOTS &&
            points.map(
              ({ x, y }, at) => y !== undefined && <circle key={at} cx={x} cy={y} r={2.5} />,
            )}
          {point.y !== undefined && <circle cx={point.x} cy={point.y} r={4.5} />}
          {line === "" && (
            <text x={(FRAME.left + FRAME.right) / 2} y={FRAME.bottom / 3} textAnchor="middle">
              No writer recorded this total
            </text>
          )}
        </svg>
      </div>
      <p id={summaryId} hidden>
        From {valueAt(0)} to {valueAt(last)} in {count(versions.length, "version")}. The list of
        versions has each value.
      </p>
    </figure>
  );
}
