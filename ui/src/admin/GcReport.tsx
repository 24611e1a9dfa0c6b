import type { Schemas } from "../api/client";
import { count, formatBytes, formatNumber } from "../format";
import { amount } from "./jobs";

const REASONS: Record<string, string> = {
  head: "Its current state uses them",
  history: "Its history is still retained",
  unmerged: "It has changes that are not merged",
  deleted: "It is deleted, but can still be brought back",
  preview: "The preview of a merge uses them",
};

export function GcReport({ result, isDryRun }: { result: Schemas["GcResult"]; isDryRun: boolean }) {
  const { kept, young, expiredCommits, pins } = result;
  return (
    <>
      <ul className="admin-bullets">
        <li>Still in use: {amount(kept)}.</li>
        {young.files > 0 && <li>Unused, but within the grace period: {amount(young)}.</li>}
        <li>
          {expiredCommits === 0
            ? "No further commit is past retention."
            : `${count(expiredCommits, "commit")} ${isDryRun ? "would expire" : "expired"}. An expired commit stays in the history, but cannot be read or restored.`}
        </li>
      </ul>
      {pins.length > 0 && (
        <>
          <h3>What keeps files beyond the default branch’s current state</h3>
          <div className="box scroller" role="region" aria-label="What keeps files" tabIndex={0}>
            <table className="grid">
              <thead>
                <tr>
                  <th>Branch or tag</th>
                  <th>Why</th>
                  <th className="number">Files</th>
                  <th className="number">Size</th>
                </tr>
              </thead>
              <tbody>
                {pins.map(({ ref, reason, files, bytes }, at) => (
                  <tr key={at}>
                    <td>
                      <span className="ref" title={ref}>
                        {ref}
                      </span>
                    </td>
                    <td>{REASONS[reason] ?? reason}</td>
                    <td className="number">{formatNumber(files)}</td>
                    <td className="number">{formatBytes(bytes)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        </>
      )}
    </>
  );
}
