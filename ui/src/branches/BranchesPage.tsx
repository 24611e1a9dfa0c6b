import { GitBranchIcon, TagIcon, TrashIcon } from "@primer/octicons-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, reply, type Schemas } from "../api/client";
import { useWrite } from "../api/queries";
import { ErrorNotice } from "../components/states";
import { Tabs } from "../components/Tabs";
import { useDebounced } from "../components/useDebounced";
import { useTitle } from "../components/useTitle";
import { paths, useParam } from "../paths";
import { CreateDialog } from "./CreateDialog";
import { DeleteDialog } from "./DeleteDialog";
import { DeletedList } from "./DeletedList";
import { OutcomeNotice, type Outcome } from "./OutcomeNotice";
import { ProtectionDialog } from "./ProtectionDialog";
import { RefList } from "./RefList";
import "./branches.css";

const VIEWS = [
  { view: undefined, label: "Branches", icon: GitBranchIcon },
  { view: "tags", label: "Tags", icon: TagIcon },
  { view: "deleted", label: "Deleted", icon: TrashIcon },
] as const;

export default function BranchesPage() {
  const [, navigate] = useLocation();
  const [askedView] = useParam("view");
  const [q, setQ] = useParam("q");
  const search = useDebounced(q?.trim() || undefined);
  const current = VIEWS.find(({ view }) => view === askedView) ?? VIEWS[0];
  useTitle(current.view === "deleted" ? "Deleted branches and tags" : current.label);

  const [creating, setCreating] = useState<Schemas["RefType"]>();
  const [deleting, setDeleting] = useState<Schemas["Ref"]>();
  const [protection, setProtection] = useState<Schemas["Protection"]>();
  const [outcome, setOutcome] = useState<Outcome>();
  const restore = useWrite(
    (body: Schemas["RestoreRefRequest"]) => reply(api.POST("/api/v1/ref-restores", { body })),
    (subject) => setOutcome({ verb: "Brought back", subject }),
  );
  const report = (next: Outcome | undefined) => {
    restore.reset();
    setOutcome(next);
  };
  const showCreated = (subject: Schemas["Ref"]) => {
    setCreating(undefined);
    report({ verb: "Created", subject });
    const view = subject.type === "tag" ? "tags" : undefined;
    const isFound = subject.name.toLowerCase().includes(search?.toLowerCase() ?? "");
    navigate(paths.branches({ view, q: isFound ? q : undefined }), {
      replace: view === current.view,
    });
  };

  return (
    <div className="stack">
      <div className="row wrap">
        <h1 className="grow">Branches and tags</h1>
        <button type="button" className="button" onClick={() => setCreating("tag")}>
          <TagIcon />
          New tag
        </button>
        <button type="button" className="button primary" onClick={() => setCreating("branch")}>
          <GitBranchIcon />
          New branch
        </button>
      </div>
      <Tabs
        label="Kinds of refs"
        tabs={VIEWS.map(({ view, label, icon }) => ({
          label,
          icon,
          href: paths.branches({ view, q }),
          isCurrent: view === current.view,
        }))}
      />
      <input
        type="search"
        aria-label="Search by name"
        placeholder="Search by name"
        spellCheck={false}
        value={q ?? ""}
        onChange={(event) => setQ(event.target.value, { replace: true })}
      />
      <div className="stack ref-outcome">
        {outcome && (
          <OutcomeNotice
            outcome={outcome}
            isRestoring={restore.isPending}
            onRestore={() =>
              restore.mutate({ name: outcome.subject.name, type: outcome.subject.type })
            }
            onDismiss={() => report(undefined)}
          />
        )}
        <ErrorNotice error={restore.error} />
      </div>
      {current.view === "deleted" ? (
        <DeletedList
          search={search}
          isRestoring={restore.isPending}
          onRestore={(name) => restore.mutate({ name })}
        />
      ) : (
        <RefList
          type={current.view === "tags" ? "tag" : "branch"}
          search={search}
          onDelete={setDeleting}
          onShowProtection={setProtection}
        />
      )}
      {creating && (
        <CreateDialog
          type={creating}
          onCreated={showCreated}
          onClose={() => setCreating(undefined)}
        />
      )}
      {deleting && (
        <DeleteDialog
          target={deleting}
          onDeleted={(subject) => {
            setDeleting(undefined);
            report({ verb: "Deleted", subject });
          }}
          onClose={() => setDeleting(undefined)}
        />
      )}
      {protection && (
        <ProtectionDialog protection={protection} onClose={() => setProtection(undefined)} />
      )}
    </div>
  );
}
