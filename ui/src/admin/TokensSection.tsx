import { KeyIcon } from "@primer/octicons-react";
import { useState } from "react";
import { Link } from "wouter";
import { api, reply, type Schemas } from "../api/client";
import { usePaged } from "../api/queries";
import { Dialog } from "../components/Dialog";
import { CopyButton, Time } from "../components/inline";
import { PagedList } from "../components/PagedList";
import { EmptyState } from "../components/states";
import { paths, useParam } from "../paths";
import { DialogButton, RemoveButton, WriteDialog } from "./actions";
import { given, TextField } from "./fields";
import { Panel, ROW_HEIGHT, RowText, WithIdentity } from "./parts";

type Token = Schemas["Token"];

export function TokensSection() {
  return <WithIdentity>{(identity) => <Tokens identity={identity} />}</WithIdentity>;
}

function Tokens({ identity }: { identity: Schemas["Identity"] }) {
  const [chosen] = useParam("principal");
  const principal = chosen ?? (identity.administrator ? undefined : identity.principal);
  const [created, setCreated] = useState<Token>();
  const tokens = usePaged(["tokens", principal], (pageToken, signal) =>
    reply(api.GET("/api/v1/tokens", { params: { query: { principal, pageToken } }, signal })),
  );
  return (
    <Panel
      title={principal ? `Tokens of ${principal}` : "All tokens"}
      actions={
        identity.administrator && (
          <>
            {chosen && (
              <Link href={paths.admin("tokens")} className="button">
                Show all
              </Link>
            )}
            <DialogButton label="New token" className="primary">
              {(close) => <NewToken service={chosen} onDone={setCreated} onClose={close} />}
            </DialogButton>
          </>
        )
      }
    >
      <PagedList
        paged={tokens}
        label="Tokens"
        rowHeight={ROW_HEIGHT}
        empty={
          <EmptyState icon={KeyIcon} title="No tokens">
            <p>Only services have them, and an administrator makes them.</p>
          </EmptyState>
        }
      >
        {(token) => <TokenRow token={token} />}
      </PagedList>
      {created?.secret && (
        <Dialog
          title={`The new token of ${created.principal}`}
          onClose={() => setCreated(undefined)}
        >
          <p>Copy it now. It is shown only this once.</p>
          <div className="row">
            <input
              className="grow mono"
              aria-label="Secret"
              readOnly
              value={created.secret}
              onFocus={(event) => event.target.select()}
            />
            <CopyButton text={created.secret} label="Copy the secret" />
          </div>
        </Dialog>
      )}
    </Panel>
  );
}

function TokenRow({
  token: { id, principal, description, author, time, expiresAt },
}: {
  token: Token;
}) {
  const hasExpired = expiresAt !== undefined && Date.parse(expiresAt) <= Date.now();
  return (
    <>
      <KeyIcon />
      <RowText
        detail={
          <>
            Token {id}, which {author} made <Time value={time} />
          </>
        }
      >
        <strong>{principal}</strong>
        {description && ` · ${description}`}
      </RowText>
      <span className={hasExpired ? "text-danger" : "muted"}>
        {expiresAt ? (
          <>
            {hasExpired ? "Expired" : "Expires"} <Time value={expiresAt} />
          </>
        ) : (
          "Never expires"
        )}
      </span>
      <RemoveButton
        verb="Revoke"
        what={`token ${id} of ${principal}`}
        write={() => api.DELETE("/api/v1/tokens", { params: { query: { id: String(id) } } })}
      >
        Whatever signs in with it is refused from its next request. This cannot be undone.
      </RemoveButton>
    </>
  );
}

function NewToken({
  service,
  onDone,
  onClose,
}: {
  service: string | undefined;
  onDone: (token: Token) => void;
  onClose: () => void;
}) {
  const [principal, setPrincipal] = useState(service ?? "");
  const [description, setDescription] = useState("");
  const [expiresIn, setExpiresIn] = useState("90d");
  const body = {
    principal: principal.trim(),
    description: given(description),
    expiresIn: given(expiresIn),
  };
  return (
    <WriteDialog
      title="New token"
      label="Create"
      write={() => reply(api.POST("/api/v1/tokens", { body }))}
      onDone={onDone}
      onClose={onClose}
    >
      <TextField
        label="Service"
        hint="The token may do all that this principal may."
        required
        value={principal}
        onChange={setPrincipal}
      />
      <TextField
        label="Description"
        placeholder="What it is for (optional)"
        value={description}
        onChange={setDescription}
      />
      <TextField
        label="Expires in"
        hint="Such as 12h or 30d, or never."
        value={expiresIn}
        onChange={setExpiresIn}
      />
    </WriteDialog>
  );
}
