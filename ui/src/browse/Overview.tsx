import { KeyIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client";
import { CodeBlock } from "../components/inline";
import { formatNumber } from "../format";
import { MEASURES, type Entry } from "./entries";
import type { TabProps } from "./queries";

const NESTED_TYPES = ["struct", "list", "map"];
const INDENT = 18;

export function Overview({ table }: TabProps) {
  const { entry } = table;
  const isTable = entry.kind === "table";
  const facts: [string, ReactNode][] = [
    ["Location", table.location],
    ["Metadata file", entry.metadataLocation],
    ["Format version", table.formatVersion],
    ["UUID", entry.id],
  ];
  if (isTable) {
    facts.unshift(
      ["Partitioning", table.partitioning.join(", ") || <span className="absent">none</span>],
      ["Sort order", table.sortOrder.join(", ") || <span className="absent">none</span>],
    );
  }
  return (
    <>
      {isTable && <Size entry={entry} />}
      {Object.entries(table.sql).map(([dialect, sql]) => (
        <section key={dialect} className="stack view-sql">
          <h2 className="row">
            SQL <span className="badge">{dialect}</span>
          </h2>
          <CodeBlock code={sql} label={`SQL for ${dialect}`} />
        </section>
      ))}
      <Columns columns={table.columns} />
      <Facts title="Details" facts={facts} />
      <Facts title="Properties" facts={Object.entries(table.properties)} />
    </>
  );
}

function Size({ entry }: { entry: Entry }) {
  const hasDeletes = Boolean(entry.deleteFiles);
  return (
    <dl className="table-size">
      {MEASURES.map(({ key, title, format }) => (
        <div key={key} className="box">
          <dt>{key === "rows" && hasDeletes ? "Rows, before deletes" : title}</dt>
          <dd>{entry[key] === undefined ? "unknown" : format(entry[key])}</dd>
        </div>
      ))}
      <div className="box">
        <dt>Delete files</dt>
        <dd>{entry.deleteFiles === undefined ? "unknown" : formatNumber(entry.deleteFiles)}</dd>
      </div>
    </dl>
  );
}

/** Each column's parents. A name can hold dots, so counting those would not do. */
function withParents(columns: Schemas["Column"][]) {
  let open: string[] = [];
  return columns.map((column) => {
    const parents = open.filter((parent) => column.name.startsWith(`${parent}.`));
    open = NESTED_TYPES.includes(column.type) ? [...parents, column.name] : parents;
    return { column, parents };
  });
}

function Columns({ columns }: { columns: Schemas["Column"][] }) {
  return (
    <div className="box">
      <div className="box-header">
        <h2>Schema</h2>
      </div>
      <div className="scroller schema" role="region" aria-label="Schema" tabIndex={0}>
        <table className="grid">
          <thead>
            <tr>
              <th>Column</th>
              <th>Type</th>
              <th>Value</th>
              <th>Description</th>
              <th className="number">Field id</th>
            </tr>
          </thead>
          <tbody>
            {withParents(columns).map(({ column, parents }) => {
              const prefix = parents.length === 0 ? "" : `${parents.at(-1)}.`;
              return (
                <tr key={column.id}>
                  <td>
                    <span className="row" style={{ paddingLeft: parents.length * INDENT }}>
                      <span className="mono">
                        <span className="muted">{prefix}</span>
                        {column.name.slice(prefix.length)}
                      </span>
                      {column.identifier && (
                        <span className="badge">
                          <KeyIcon size={12} />
                          key
                        </span>
                      )}
                    </span>
                  </td>
                  <td className="mono">{column.type}</td>
                  <td>{column.required ? "required" : <span className="muted">optional</span>}</td>
                  <td>{column.doc}</td>
                  <td className="number muted">{column.id}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
    </div>
  );
}

function Facts({ title, facts }: { title: string; facts: [string, ReactNode][] }) {
  return (
    <section className="box" aria-label={title}>
      <div className="box-header">
        <h2>{title}</h2>
      </div>
      {facts.length === 0 ? (
        <p className="box-body muted">None are set.</p>
      ) : (
        <Pairs pairs={facts} />
      )}
    </section>
  );
}

export function Pairs({ pairs }: { pairs: [string, ReactNode][] }) {
  return (
    <dl className="name-values">
      {pairs.map(([name, value]) => (
        <div key={name}>
          <dt className="muted">{name}</dt>
          <dd className="mono">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
