import type { Schemas } from "../api/client";
import type { Measure } from "./entries";

export const FRAME = { width: 300, height: 150, left: 58, right: 290, top: 10, bottom: 126 };

const MILLIS_PER_DAY = 86_400_000;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

export interface Point {
  x: number;
  /** Absent where the total is unknown. */
  y: number | undefined;
}

/** A round number at or above `value`, whose half is whole. */
function ceiling(value: number, base: number): number {
  if (value <= 2) return 2;
  const unit = base ** Math.floor(Math.log(value) / Math.log(base));
  const scale = unit * 10 ** Math.floor(Math.log10(Math.max(value / unit, 1)));
  return scale * ([1, 2, 4, 6, 8].find((factor) => factor * scale >= value) ?? 10);
}

function timeLabel(millis: number, span: number): string {
  const format: Intl.DateTimeFormatOptions =
    span === 0 || span >= MILLIS_PER_DAY ? { dateStyle: "medium" } : { timeStyle: "medium" };
  return new Date(millis).toLocaleString("en", format);
}

/** A total holds until the next version, so the line has steps. It breaks where one is unknown. */
function stepLine(points: Point[]): string {
  return points
    .map(({ x, y }, at) => {
      const reach = points[at - 1]?.y === undefined ? undefined : `H${x.toFixed(1)}`;
      if (y === undefined) return reach ?? "";
      return reach ? `${reach}V${y.toFixed(1)}` : `M${x.toFixed(1)} ${y.toFixed(1)}h0`;
    })
    .join("");
}

/** The geometry of a chart of versions, which come oldest first. */
export function plot(versions: Schemas["TableVersion"][], { key, format, step }: Measure) {
  const { left, right, top, bottom } = FRAME;
  // Servers' clocks can differ, and the line must not run backwards.
  let end = -Infinity;
  const times = versions.map(({ commit }) => (end = Math.max(end, Date.parse(commit.time))));
  const start = times[0] ?? end;
  const span = end - start;
  const most = versions.reduce((high, version) => Math.max(high, Number(version[key] ?? 0)), 0);
  const limit = ceiling(most, step);
  const heightOf = (value: number) => bottom - (value / limit) * (bottom - top);
  const points = versions.map((version, at): Point => {
    const share = span === 0 ? 0.5 : ((times[at] ?? end) - start) / span;
    const value = version[key];
    return {
      x: left + share * (right - left),
      y: value === undefined ? undefined : heightOf(Number(value)),
    };
  });
  return {
    points,
    line: stepLine(points),
    levels: [0, limit / 2, limit].map((value) => ({
      y: heightOf(value),
      label: key === "bytes" ? format(value).replace(".0 ", " ") : COMPACT.format(value),
    })),
    times:
      span === 0
        ? [{ x: (left + right) / 2, anchor: "middle" as const, label: timeLabel(start, span) }]
        : [
            { x: left, anchor: "start" as const, label: timeLabel(start, span) },
            { x: right, anchor: "end" as const, label: timeLabel(end, span) },
          ],
  };
}

export function nearest(points: Point[], x: number): number {
  const distance = (at: number) => Math.abs((points[at]?.x ?? Infinity) - x);
  return points.reduce((best, _, at) => (distance(at) <= distance(best) ? at : best), 0);
}
