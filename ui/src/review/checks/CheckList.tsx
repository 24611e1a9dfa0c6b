import { CheckIcon, DotFillIcon, SkipIcon, XIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import type { Schemas } from "../../api/client";
import { CodeBlock } from "../../components/inline";
import { RowGrid } from "../../components/RowGrid";
import { count, formatNumber } from "../../format";
import { Capped } from "../Capped";

type Check = Schemas["CheckResult"];

const LOOKS = {
  failed: { icon: XIcon, tone: "text-danger" },
  pending: { icon: DotFillIcon, tone: "text-warning" },
  passed: { icon: CheckIcon, tone: "text-success" },
  skipped: { icon: SkipIcon, tone: "muted" },
};
const ORDER = ["failed", "pending", "passed", "skipped"] as const;

function blocks({ status }: Check): boolean {
  return status === "failed" || status === "pending";
}

/** Such as "1 failed, 2 passed". */
export function tally(checks: Check[]): string {
  return ORDER.map(
    (status) => [checks.filter((one) => one.status === status).length, status] as const,
  )
    .filter(([number]) => number > 0)
    .map(([number, status]) => `${formatNumber(number)} ${status}`)
    .join(", ");
}

interface Props {
  checks: Check[];
  /** How to get a result for a check that the server cannot run. */
  advice?: (check: Check) => ReactNode;
}

/** Each check's result, those that block first and with their failing rows. */
export function CheckList({ checks, advice }: Props) {
  const sorted = checks.toSorted((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status));
  return (
    <Capped items={sorted} label="Checks" className="review-list">
      {(check) => (
        <li key={`${check.name} ${check.table}`}>
          <Result check={check} />
          {blocks(check) && <Evidence check={check} advice={advice?.(check)} />}
        </li>
      )}
    </Capped>
  );
}

function Result({ check }: { check: Check }) {
  const { icon: Mark, tone } = LOOKS[check.status];
  return (
    <div className="check">
      <Mark className={`octicon ${tone}`} />
      <span className="grow">
        <b>{check.name}</b>{" "}
        <span className="muted">
          {check.table ? `${check.kind} on ${check.table}` : check.kind} · {check.message}
          {check.reporter && ` · ${check.reporter}`}
        </span>
      </span>
      {check.link && /^https?:\/\//i.test(check.link) && (
        <a href={check.link} target="_blank" rel="noreferrer">
          Details
        </a>
      )}
      <span className={`small ${tone}`}>{check.status}</span>
    </div>
  );
}

function Evidence({ check, advice }: { check: Check; advice: ReactNode }) {
  const { name, table, rows, sql } = check;
  const subject = table ? `${name} on ${table}` : name;
  return (
    <div className="check-evidence">
      {sql && <CodeBlock code={sql} label={`query of ${name}`} />}
      {rows.length > 0 && (
        <div className="box">
          <RowGrid
            label={`Failing rows of ${subject}`}
            columns={check.columns.map((column) => ({ name: column }))}
            rows={rows}
          />
        </div>
      )}
      {rows.length > 0 && (check.count ?? 0) > rows.length && (
        <p className="muted small">A sample of {count(check.count ?? 0, "failing row")}.</p>
      )}
      {advice}
    </div>
  );
}
