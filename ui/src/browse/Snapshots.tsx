import { StackIcon } from "@primer/octicons-react";
import { Time } from "../components/inline";
import { EmptyState } from "../components/states";
import { formatNumber } from "../format";
import { Pairs } from "./Overview";
import type { TabProps } from "./queries";

const ICEBERG_MAIN = "main";

export function Snapshots({ table }: TabProps) {
  const { snapshots, snapshotCount, currentSnapshotId } = table;
  const refs = Object.entries(table.tableRefs).filter(([name]) => name !== ICEBERG_MAIN);
  return (
    <>
      <div className="box">
        <div className="box-header">
          <h2 className="grow">Iceberg snapshots</h2>
          {snapshotCount > snapshots.length && (
            <span className="muted">
              The newest {snapshots.length} of {formatNumber(snapshotCount)}
            </span>
          )}
        </div>
        {snapshots.length === 0 && (
          <EmptyState icon={StackIcon} title="No snapshots">
            <p>The first write to this table makes one.</p>
          </EmptyState>
        )}
        {snapshots.map(({ id, parentId, operation, time, summary }) => (
          <details key={id} className="snapshot">
            <summary>
              <span className="mono">{id}</span>
              <span>{operation}</span>
              {id === currentSnapshotId && <span className="badge success">current</span>}
              <span className="muted">
                <Time value={time} />
              </span>
            </summary>
            <Pairs pairs={Object.entries({ "Parent snapshot": parentId ?? "none", ...summary })} />
          </details>
        ))}
      </div>
      {refs.length > 0 && (
        <div className="box">
          <div className="box-header">
            <h2>Iceberg’s own branches and tags in this table</h2>
          </div>
          <Pairs pairs={refs} />
        </div>
      )}
    </>
  );
}
