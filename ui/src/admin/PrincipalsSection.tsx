import { CpuIcon, PeopleIcon, PersonIcon } from "@primer/octicons-react";
import { useState } from "react";
import { Link } from "wouter";
import { api, reply, type Schemas } from "../api/client";
import { usePaged, useWrite } from "../api/queries";
import { Dialog } from "../components/Dialog";
import { Time } from "../components/inline";
import { PagedList } from "../components/PagedList";
import { EmptyState } from "../components/states";
import { Tabs } from "../components/Tabs";
import { paths, useParam } from "../paths";
import { DialogButton, RemoveButton, WriteDialog } from "./actions";
import { ChoiceField, TextField } from "./fields";
import { Panel, ROW_HEIGHT, RowText } from "./parts";

type Principal = Schemas["Principal"];

const KIND_HINTS = {
  service: "Signs in with tokens that you make here.",
  user: "Signs in at the identity provider. The name goes to the first account that comes with it.",
};

export function PrincipalsSection() {
  const [view] = useParam("view");
  return (
    <>
      <Tabs
        label="Principals and roles"
        tabs={[
          { label: "Principals", href: paths.admin("principals"), isCurrent: view !== "roles" },
          {
            label: "Roles",
            href: paths.admin("principals", { view: "roles" }),
            isCurrent: view === "roles",
          },
        ]}
      />
      {view === "roles" ? <Roles /> : <Principals />}
    </>
  );
}

function Principals() {
  const principals = usePaged(["principals"], (pageToken, signal) =>
    reply(api.GET("/api/v1/principals", { params: { query: { pageToken } }, signal })),
  );
  return (
    <Panel
      title="Services and users"
      actions={
        principals.query.data !== undefined && (
          <DialogButton label="New principal" className="primary">
            {(close) => <NewPrincipal onClose={close} />}
          </DialogButton>
        )
      }
    >
      <PagedList
        paged={principals}
        label="Principals"
        rowHeight={ROW_HEIGHT}
        empty={<EmptyState icon={PeopleIcon} title="No principals" />}
      >
        {(principal) => <PrincipalRow key={principal.name} principal={principal} />}
      </PagedList>
    </Panel>
  );
}

function PrincipalRow({ principal }: { principal: Principal }) {
  const { name, kind, roles, author, time } = principal;
  return (
    <>
      {kind === "user" ? <PersonIcon /> : <CpuIcon />}
      <RowText
        detail={
          <>
            A {kind} that {author} added <Time value={time} />
          </>
        }
      >
        <strong>{name}</strong>
        {roles.length > 0 && <span className="muted"> in {roles.join(", ")}</span>}
      </RowText>
      {kind === "service" && (
        <Link
          className="button small"
          aria-label={`Tokens of ${name}`}
          href={paths.admin("tokens", { principal: name })}
        >
          Tokens
        </Link>
      )}
      <Link
        className="button small"
        aria-label={`Grants of ${name}`}
        href={paths.admin("grants", { principal: name })}
      >
        Grants
      </Link>
      <DialogButton label="Roles" fullLabel={`Roles of ${name}`} className="small">
        {(close) => <RolesDialog principal={principal} onClose={close} />}
      </DialogButton>
      <RemoveButton
        verb="Remove"
        what={name}
        write={() => api.DELETE("/api/v1/principals", { params: { query: { principal: name } } })}
      >
        {kind === "service"
          ? "Its tokens, roles and grants go with it. Its commits stay."
          : "Their roles and grants go too. They can sign in again, with the grants of their groups, until the identity provider bars them."}
      </RemoveButton>
    </>
  );
}

function NewPrincipal({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  const [kind, setKind] = useState<Principal["kind"]>("service");
  return (
    <WriteDialog
      title="New principal"
      label="Create"
      write={() => api.POST("/api/v1/principals", { body: { name: name.trim(), kind } })}
      onClose={onClose}
    >
      <TextField label="Name" required value={name} onChange={setName} />
      <ChoiceField
        label="Kind"
        choices={{ service: "Service", user: "User" }}
        hint={KIND_HINTS[kind]}
        value={kind}
        onChange={setKind}
      />
    </WriteDialog>
  );
}

function RolesDialog({
  principal: { name, roles },
  onClose,
}: {
  principal: Principal;
  onClose: () => void;
}) {
  const [newRole, setNewRole] = useState("");
  const assign = useWrite(
    () => api.POST("/api/v1/role-assignments", { body: { principal: name, role: newRole.trim() } }),
    onClose,
  );
  const unassign = useWrite((role: string) =>
    api.DELETE("/api/v1/role-assignments", { params: { query: { principal: name, role } } }),
  );
  return (
    <Dialog
      title={`Roles of ${name}`}
      onClose={onClose}
      action={{
        label: "Assign",
        run: () => assign.mutate(),
        isPending: assign.isPending,
        error: assign.error ?? unassign.error,
      }}
    >
      {roles.map((role) => (
        <div key={role} className="row">
          <PeopleIcon />
          <span className="grow">{role}</span>
          <button
            type="button"
            className="button small danger"
            aria-label={`Take away ${role}`}
            disabled={unassign.isPending}
            onClick={() => unassign.mutate(role)}
          >
            Take away
          </button>
        </div>
      ))}
      <TextField
        label="Role to assign"
        hint="Any name. A role exists once it has a member or a grant."
        required
        value={newRole}
        onChange={setNewRole}
      />
    </Dialog>
  );
}

function Roles() {
  const roles = usePaged(["roles"], (pageToken, signal) =>
    reply(api.GET("/api/v1/roles", { params: { query: { pageToken } }, signal })),
  );
  return (
    <Panel
      title="Roles"
      actions={<span className="muted">Members through OIDC groups are not listed</span>}
    >
      <PagedList
        paged={roles}
        label="Roles"
        rowHeight={ROW_HEIGHT}
        empty={
          <EmptyState icon={PeopleIcon} title="No roles yet">
            <p>Assign one to a principal, or give one a grant.</p>
          </EmptyState>
        }
      >
        {({ name, principals }) => (
          <>
            <PeopleIcon />
            <RowText detail={principals.join(", ") || "Assigned to nobody"}>
              <strong>{name}</strong>
            </RowText>
            <Link
              className="button small"
              aria-label={`Grants of ${name}`}
              href={paths.admin("grants", { role: name })}
            >
              Grants
            </Link>
          </>
        )}
      </PagedList>
    </Panel>
  );
}
