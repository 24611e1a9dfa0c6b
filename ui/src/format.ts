const NUMBER = new Intl.NumberFormat("en");
const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
const SECONDS_PER_UNIT = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** A count that a double cannot hold arrives as its digits. */
export function formatNumber(value: number | string): string {
  return NUMBER.format(typeof value === "string" ? BigInt(value) : value);
}

export function count(value: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(value)} ${value === 1 ? noun : plural}`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${BYTE_UNITS[power]}`;
}

export function formatAgo(time: string): string {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const unit = SECONDS_PER_UNIT.find(([, length]) => Math.abs(seconds) >= length);
  return unit
    ? RELATIVE.format((seconds > 0 ? Math.round : Math.trunc)(seconds / unit[1]), unit[0])
    : seconds > 5
      ? "in under a minute"
      : "just now";
}

export function shortId(commit: string): string {
  return commit.slice(0, 8);
}

/** A revision, with a whole commit id shortened. */
export function revisionLabel(revision: string): string {
  return /^[0-9a-f]{64}$/.test(revision) ? shortId(revision) : revision;
}

export function subjectOf(message: string): string {
  return message.split("\n", 1)[0] ?? "";
}

/** The API's spelling of a name: a part that holds a dot or a backtick goes in backticks. */
export function dottedName(parts: readonly string[]): string {
  return parts
    .map((part) => (/[.`]/.test(part) ? `\`${part.replaceAll("`", "``")}\`` : part))
    .join(".");
}

export function nameParts(dotted: string): string[] {
  return [...dotted.matchAll(/`((?:[^`]|``)+)`|([^.`]+)/g)].map(
    ([, quoted, plain]) => plain ?? (quoted ?? "").replaceAll("``", "`"),
  );
}
