import { DatabaseIcon } from "@primer/octicons-react";
import { useDefaultBranch } from "../api/queries";
import { CodeBlock } from "../components/inline";
import { EmptyState, Loaded } from "../components/states";
import { revisionLabel } from "../format";
import { useNamedRef, useNeedsToken, type Place } from "./queries";
import { firstLoad } from "./snippets";

/** What an empty catalog shows. */
export function FirstTable({ place }: { place: Place }) {
  const defaultBranch = useDefaultBranch();
  const ref = useNamedRef(place.revision).data;
  const branch = ref?.type === "branch" ? ref.name : defaultBranch;
  const server = window.location.origin;
  return (
    <Loaded query={useNeedsToken()}>
      {(needsToken) => (
        <div className="box">
          <EmptyState icon={DatabaseIcon} title={`No tables at ${revisionLabel(place.revision)}`}>
            {needsToken && <p>Tables that your grants do not cover are left out.</p>}
          </EmptyState>
          <div className="box-body stack first-table">
            <h2>Load a first table</h2>
            <p>
              This makes a table of a CSV, JSON or Parquet file, in one commit on{" "}
              <code>{branch}</code>.
            </p>
            <CodeBlock
              label="commands that load a table"
              code={firstLoad({ server, revision: branch, needsToken })}
            />
            <p>
              Or write from Spark, PyIceberg, Trino or Flink: use an Iceberg REST catalog whose{" "}
              <code>uri</code> is <code>{server}/iceberg</code> and whose <code>warehouse</code> is{" "}
              <code>{branch}</code>.
            </p>
          </div>
        </div>
      )}
    </Loaded>
  );
}
