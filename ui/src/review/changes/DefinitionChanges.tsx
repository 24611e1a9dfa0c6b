import type { Schemas } from "../../api/client";

const SETTINGS: Record<string, string> = {
  partitioning: "Partitioning",
  sortOrder: "Sort order",
  formatVersion: "Format version",
  location: "Location",
  currentSnapshot: "Current snapshot",
  ref: "Iceberg ref",
  sql: "SQL",
};

interface Change {
  part: string;
  name?: string;
  before?: string;
  after?: string;
}

function describe(column: Schemas["Column"] | undefined, other: Schemas["Column"] | undefined) {
  return (
    column &&
    [
      other && other.name !== column.name && column.name,
      column.type,
      column.required && "not null",
      column.identifier && "key",
      column.doc && `“${column.doc}”`,
    ]
      .filter(Boolean)
      .join(" ")
  );
}

/** The differences of columns, layout and properties. */
export function definitionChanges(entry: Schemas["EntryDiff"]): Change[] {
  const columns = entry.columns.map(({ before, after }) => ({
    part: "Column",
    name: (after ?? before)?.name,
    before: describe(before, after),
    after: describe(after, before),
  }));
  const settings = entry.settings
    // New snapshots say as much. Without any, it is a rollback, which a reviewer must see.
    .filter(({ name }) => name !== "currentSnapshot" || entry.snapshotsAddedCount === 0)
    .map(({ name, before, after }) => {
      const [kind = name, ...rest] = name.split(":");
      return { part: SETTINGS[kind] ?? kind, name: rest.join(":"), before, after };
    });
  const properties = entry.properties.map((change) => ({ part: "Property", ...change }));
  return [...columns, ...settings, ...properties];
}

function Value({ text, as: Mark }: { text: string | undefined; as: "del" | "ins" }) {
  return (
    <td>
      {text === undefined ? <span className="absent">none</span> : <Mark>{text || '""'}</Mark>}
    </td>
  );
}

export function DefinitionChanges({
  entry,
  changes,
}: {
  entry: Schemas["EntryDiff"];
  changes: Change[];
}) {
  const hasBefore = entry.change !== "added";
  const hasAfter = entry.change !== "dropped";
  return (
    <div className="scroller" role="region" aria-label={`Definition of ${entry.name}`} tabIndex={0}>
      <table className="grid definition">
        <thead>
          <tr>
            <th>Definition</th>
            {hasBefore && <th>Before</th>}
            {hasAfter && <th>After</th>}
          </tr>
        </thead>
        <tbody>
          {changes.map(({ part, name, before, after }, index) => (
            <tr key={index}>
              <th scope="row">
                <span className="muted">{part}</span> <span className="mono">{name}</span>
              </th>
              {hasBefore && <Value text={before} as="del" />}
              {hasAfter && <Value text={after} as="ins" />}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
