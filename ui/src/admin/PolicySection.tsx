import { LawIcon, PencilIcon } from "@primer/octicons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, reply, type Schemas } from "../api/client";
import { usePaged } from "../api/queries";
import { CodeBlock, Time } from "../components/inline";
import { PagedList } from "../components/PagedList";
import { EmptyState, Loaded } from "../components/states";
import { Tabs } from "../components/Tabs";
import { paths, useParam } from "../paths";
import { useIdentity } from "../session/queries";
import { ForAdministrators, Panel, ROW_HEIGHT, RowText, Warnings } from "./parts";
import { PolicyEditor } from "./PolicyEditor";

type Policy = Schemas["Policy"];

const EXAMPLE = `branches:
  main:
    direct-writes: false
    checks:
      - {name: order-ids, table: sales.orders, unique: [id]}`;

function usePolicy(version: string | undefined) {
  return useQuery({
    queryKey: ["policy", version],
    queryFn: ({ signal }) =>
      reply(api.GET("/api/v1/policy", { params: { query: { version } }, signal })),
  });
}

export function PolicySection() {
  const [view] = useParam("view");
  const [version] = useParam("version");
  const current = usePolicy(undefined);
  const shown = usePolicy(version);
  // A fetch that fails later must not take the editor's text away.
  if (view === "edit" && current.data && shown.data) {
    return (
      <ForAdministrators>
        <PolicyEditor
          key={version}
          current={current.data}
          startText={shown.data.text}
          example={EXAMPLE}
        />
      </ForAdministrators>
    );
  }
  return (
    <>
      <Tabs
        label="Policy"
        tabs={[
          { label: "Text", href: paths.admin("policy"), isCurrent: view !== "versions" },
          {
            label: "Versions",
            href: paths.admin("policy", { view: "versions" }),
            isCurrent: view === "versions",
          },
        ]}
      />
      <Loaded query={current}>
        {({ version: inForce }) =>
          view === "versions" ? (
            <Versions inForce={inForce} />
          ) : (
            <Loaded query={shown}>
              {(policy) => <PolicyText policy={policy} isInForce={policy.version === inForce} />}
            </Loaded>
          )
        }
      </Loaded>
    </>
  );
}

function Applied({ policy: { author, time } }: { policy: Policy }) {
  return (
    time && (
      <>
        {author} applied it <Time value={time} />
      </>
    )
  );
}

function PolicyText({ policy, isInForce }: { policy: Policy; isInForce: boolean }) {
  const mayEdit = useIdentity().data?.administrator;
  const href = paths.admin("policy", {
    view: "edit",
    version: isInForce ? undefined : String(policy.version),
  });
  if (policy.version === 0) {
    return (
      <div className="box">
        <EmptyState icon={LawIcon} title="No policy yet">
          <p>Every branch takes any write. A policy like this one lets only checked merges in:</p>
          <CodeBlock label="the example" code={EXAMPLE} />
          {mayEdit && (
            <Link href={href} className="button primary">
              Write a policy
            </Link>
          )}
        </EmptyState>
      </div>
    );
  }
  return (
    <>
      <Warnings warnings={policy.warnings} />
      <Panel
        title={`Version ${policy.version}`}
        actions={
          <>
            <span className="muted">
              <Applied policy={policy} />
            </span>
            <span className={isInForce ? "badge success" : "badge"}>
              {isInForce ? "in force" : "replaced"}
            </span>
            {mayEdit && (
              <Link href={href} className="button">
                <PencilIcon />
                {isInForce ? "Edit" : "Edit from this version"}
              </Link>
            )}
          </>
        }
      >
        <div className="box-body stack">
          {policy.message && <p>{policy.message}</p>}
          <CodeBlock label="the policy" code={policy.text} />
        </div>
      </Panel>
    </>
  );
}

function Versions({ inForce }: { inForce: number }) {
  const versions = usePaged(["policies"], (pageToken, signal) =>
    reply(api.GET("/api/v1/policies", { params: { query: { pageToken } }, signal })),
  );
  return (
    <div className="box">
      <PagedList
        paged={versions}
        label="Versions"
        rowHeight={ROW_HEIGHT}
        empty={<EmptyState icon={LawIcon} title="No policy was applied yet" />}
      >
        {(policy) => (
          <>
            <RowText detail={<Applied policy={policy} />}>
              <Link
                className="plain"
                href={paths.admin("policy", { version: String(policy.version) })}
              >
                Version {policy.version}
              </Link>
              {policy.message && ` · ${policy.message}`}
            </RowText>
            {policy.version === inForce && <span className="badge success">in force</span>}
          </>
        )}
      </PagedList>
    </div>
  );
}
