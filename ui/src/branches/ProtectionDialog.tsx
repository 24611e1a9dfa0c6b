import { ChecklistIcon } from "@primer/octicons-react";
import { Link } from "wouter";
import type { Schemas } from "../api/client";
import { Dialog } from "../components/Dialog";
import { paths } from "../paths";

export function ProtectionDialog({
  protection: { branch, directWrites, checks },
  onClose,
}: {
  protection: Schemas["Protection"];
  onClose: () => void;
}) {
  return (
    <Dialog title={`Protection of ${branch}`} onClose={onClose}>
      <p>
        {directWrites
          ? "Engines may write to this branch directly, and such writes are not checked."
          : "Engines cannot write to this branch directly."}{" "}
        It cannot be reset, rebased or deleted.
      </p>
      {checks.length > 0 && (
        <div className="field">
          <span>A merge must pass these checks</span>
          <ul aria-label="Checks">
            {checks.map((name) => (
              <li key={name} className="row">
                <ChecklistIcon className="muted" />
                {name}
              </li>
            ))}
          </ul>
        </div>
      )}
      <Link href={paths.admin("policy")}>See the policy</Link>
    </Dialog>
  );
}
