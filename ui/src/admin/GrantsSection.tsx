import { PeopleIcon, PersonIcon, ShieldLockIcon } from "@primer/octicons-react";
import { useState } from "react";
import { Link } from "wouter";
import { api, reply, type Schemas } from "../api/client";
import { usePaged } from "../api/queries";
import { Time } from "../components/inline";
import { PagedList } from "../components/PagedList";
import { EmptyState } from "../components/states";
import { paths, useParam } from "../paths";
import { GrantScope } from "../session/GrantScope";
import { useIdentity } from "../session/queries";
import { DialogButton, RemoveButton, WriteDialog } from "./actions";
import { ChoiceField, given, TextField } from "./fields";
import { Panel, ROW_HEIGHT, RowText } from "./parts";

const PRIVILEGES = {
  read: "read",
  write: "write",
  merge: "merge",
  report: "report",
  admin: "admin",
};
const ALLOWS = {
  read: "Tables, rows, diffs and history.",
  write: "Reading, engines’ commits, compaction, and creating refs.",
  merge: "Reading, and merging, reverting and restoring into the branch.",
  report: "Reading, and reporting the results of SQL and external checks.",
  admin: "All the others, and giving or revoking the grants that it includes.",
};

interface Holder {
  principal?: string;
  role?: string;
}

function nameOf({ principal, role }: Holder): string | undefined {
  return principal ?? (role && `the role ${role}`);
}

export function GrantsSection() {
  const [principal] = useParam("principal");
  const [role] = useParam("role");
  const grants = usePaged(["grants", principal, role], (pageToken, signal) =>
    reply(api.GET("/api/v1/grants", { params: { query: { principal, role, pageToken } }, signal })),
  );
  const mayGive = useIdentity().data?.grants.some(({ privilege }) => privilege === "admin");
  const holder = nameOf({ principal, role });
  return (
    <Panel
      title={holder ? `Grants of ${holder}` : "Grants of principals and roles"}
      actions={
        <>
          {holder && (
            <Link href={paths.admin("grants")} className="button">
              Show all
            </Link>
          )}
          {mayGive && (
            <DialogButton label="Give a grant" className="primary">
              {(close) => <NewGrant holder={{ principal, role }} onClose={close} />}
            </DialogButton>
          )}
        </>
      }
    >
      <PagedList
        paged={grants}
        label="Grants"
        rowHeight={ROW_HEIGHT}
        empty={<EmptyState icon={ShieldLockIcon} title="No grants" />}
      >
        {(grant) => (
          <>
            {grant.role ? <PeopleIcon /> : <PersonIcon />}
            <RowText
              detail={
                <>
                  Grant {grant.id}, which {grant.author} gave <Time value={grant.time} />
                </>
              }
            >
              {grant.role && "The role "}
              <strong>{grant.principal ?? grant.role}</strong> has <GrantScope grant={grant} />
            </RowText>
            {mayGive && (
              <RemoveButton
                verb="Revoke"
                what={`grant ${grant.id} of ${nameOf(grant)}`}
                write={() =>
                  api.DELETE("/api/v1/grants", { params: { query: { id: String(grant.id) } } })
                }
              >
                It gives <GrantScope grant={grant} />, and ends with the next request.
              </RemoveButton>
            )}
          </>
        )}
      </PagedList>
    </Panel>
  );
}

function NewGrant({ holder, onClose }: { holder: Holder; onClose: () => void }) {
  const [kind, setKind] = useState<keyof Holder>(holder.role ? "role" : "principal");
  const [name, setName] = useState(holder.role ?? holder.principal ?? "");
  const [privilege, setPrivilege] = useState<Schemas["Privilege"]>("read");
  const [refs, setRefs] = useState("");
  const [namespace, setNamespace] = useState("");
  const body = { [kind]: name.trim(), privilege, refs: refs.trim(), namespace: given(namespace) };
  return (
    <WriteDialog
      title="Give a grant"
      label="Give"
      write={() => api.POST("/api/v1/grants", { body })}
      onClose={onClose}
    >
      <div className="admin-columns">
        <ChoiceField
          label="To"
          choices={{ principal: "A principal", role: "A role or OIDC group" }}
          value={kind}
          onChange={setKind}
        />
        <TextField label="Name" required value={name} onChange={setName} />
      </div>
      <ChoiceField
        label="Privilege"
        choices={PRIVILEGES}
        hint={ALLOWS[privilege]}
        value={privilege}
        onChange={setPrivilege}
      />
      <TextField
        label="Branches and tags"
        hint="A name, or a pattern such as etl/*. A lone * is every ref."
        required
        value={refs}
        onChange={setRefs}
      />
      <TextField
        label="Namespace"
        placeholder="Every namespace"
        hint="It includes all that is below it."
        value={namespace}
        onChange={setNamespace}
      />
    </WriteDialog>
  );
}
