import { useState } from "react";
import { api, reply, type Schemas } from "../api/client";
import { useDefaultBranch, useWrite } from "../api/queries";
import { Dialog } from "../components/Dialog";
import { RevisionPicker } from "../components/RevisionPicker";

const LIFETIMES: Record<string, Schemas["Lifetime"] | undefined> = {
  "Only if the policy says so": undefined,
  "In 1 day": { expiresIn: "1d" },
  "In 7 days": { expiresIn: "7d" },
  "In 30 days": { expiresIn: "30d" },
  "After 7 idle days": { expiresWhenIdle: "7d" },
  "After 30 idle days": { expiresWhenIdle: "30d" },
};

interface Props {
  type: Schemas["RefType"];
  onCreated: (created: Schemas["Ref"]) => void;
  onClose: () => void;
}

export function CreateDialog({ type, onCreated, onClose }: Props) {
  const [name, setName] = useState("");
  const [from, setFrom] = useState(useDefaultBranch());
  const [lifetime, setLifetime] = useState<Schemas["Lifetime"]>();
  const create = useWrite(
    () => reply(api.POST("/api/v1/refs", { body: { name: name.trim(), type, from, lifetime } })),
    onCreated,
  );
  return (
    <Dialog
      title={`New ${type}`}
      onClose={onClose}
      action={{
        label: `Create ${type}`,
        run: () => create.mutate(),
        isDisabled: !name.trim(),
        isPending: create.isPending,
        error: create.error,
      }}
    >
      <label className="field">
        <span>Name</span>
        <input
          value={name}
          placeholder={type === "tag" ? "close/2026-q4" : "etl/daily"}
          autoComplete="off"
          spellCheck={false}
          onChange={(event) => setName(event.target.value)}
        />
      </label>
      <div className="field">
        <span>From</span>
        <RevisionPicker label="From" isLabelHidden value={from} onChange={setFrom} />
        <span className="muted small">A branch, a tag, a commit or a time. No data is copied.</span>
      </div>
      {type === "branch" && (
        <label className="field">
          <span>Expires</span>
          <select onChange={(event) => setLifetime(LIFETIMES[event.target.value])}>
            {Object.keys(LIFETIMES).map((label) => (
              <option key={label}>{label}</option>
            ))}
          </select>
          {lifetime && <span className="muted small">It is then deleted, merged or not.</span>}
        </label>
      )}
    </Dialog>
  );
}
