import { PersonIcon, SignOutIcon } from "@primer/octicons-react";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { Dialog } from "../components/Dialog";
import { Loaded } from "../components/states";
import { GrantScope } from "./GrantScope";
import { signOut } from "./login";
import { useIdentity, useIsAuthenticating } from "./queries";

export function Account() {
  return useIsAuthenticating() && <AccountButton />;
}

function AccountButton() {
  const identity = useIdentity();
  const [isOpen, setOpen] = useState(false);
  const name = identity.data?.principal;
  return (
    <>
      <button
        type="button"
        className="button account"
        aria-haspopup="dialog"
        aria-label={name ? `Account: ${name}` : "Account"}
        onClick={() => {
          setOpen(true);
          void identity.refetch();
        }}
      >
        <PersonIcon />
        <span className="truncate">{name ?? "Account"}</span>
      </button>
      {isOpen && (
        <Dialog title="Your account" onClose={() => setOpen(false)}>
          <Loaded query={identity}>{(data) => <Details identity={data} />}</Loaded>
          <button type="button" className="button" onClick={signOut}>
            <SignOutIcon />
            Sign out
          </button>
        </Dialog>
      )}
    </>
  );
}

function Details({ identity }: { identity: Schemas["Identity"] }) {
  const { principal, kind, administrator, roles, grants } = identity;
  return (
    <dl className="labelled-values">
      <dt>Signed in as</dt>
      <dd className="row wrap">
        <strong>{principal}</strong>
        <span className="badge">{kind}</span>
        {administrator && <span className="badge done">administrator</span>}
      </dd>
      <dt>Roles</dt>
      <dd>{roles.join(", ") || "None"}</dd>
      <dt>Grants</dt>
      <dd>
        {grants.length === 0 && "None yet. An administrator can give you some."}
        {grants.map((grant) => (
          <div key={grant.id}>
            <GrantScope grant={grant} />
            {grant.role && <span className="muted">, through {grant.role}</span>}
          </div>
        ))}
      </dd>
    </dl>
  );
}
