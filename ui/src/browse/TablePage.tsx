import {
  CodeIcon,
  ColumnsIcon,
  GraphIcon,
  PlugIcon,
  RowsIcon,
  StackIcon,
} from "@primer/octicons-react";
import { useQuery } from "@tanstack/react-query";
import { Redirect } from "wouter";
import { api, reply } from "../api/client";
import { Loaded } from "../components/states";
import { Tabs } from "../components/Tabs";
import { formatNumber, nameParts } from "../format";
import { paths, useParam } from "../paths";
import { Connect } from "./Connect";
import { Overview } from "./Overview";
import { Preview } from "./Preview";
import type { Place } from "./queries";
import { Snapshots } from "./Snapshots";
import { TableHistory } from "./TableHistory";
import { Workspace } from "./Workspace";

const HISTORY = { id: "history", label: "History", icon: GraphIcon, Body: TableHistory };
const CONNECT = { id: "connect", label: "Connect", icon: PlugIcon, Body: Connect };
const TABLE_TABS = [
  { id: undefined, label: "Overview", icon: ColumnsIcon, Body: Overview },
  { id: "rows", label: "Rows", icon: RowsIcon, Body: Preview },
  HISTORY,
  { id: "snapshots", label: "Snapshots", icon: StackIcon, Body: Snapshots },
  CONNECT,
] as const;
const VIEW_TABS = [
  { id: undefined, label: "Definition", icon: CodeIcon, Body: Overview },
  HISTORY,
  CONNECT,
] as const;

export default function TablePage() {
  const [name] = useParam("name");
  const [rev] = useParam("rev");
  return name ? (
    <Workspace selection={{ kind: "table", parts: nameParts(name) }}>
      {(place) => <Table key={name} place={place} name={name} />}
    </Workspace>
  ) : (
    <Redirect href={paths.browse({ rev })} replace />
  );
}

function Table({ place, name }: { place: Place; name: string }) {
  const [tab] = useParam("tab");
  const query = { rev: place.commit.id, table: name };
  const description = useQuery({
    queryKey: ["browse", "description", query],
    queryFn: ({ signal }) => reply(api.GET("/api/v1/description", { params: { query }, signal })),
    staleTime: Infinity,
  });
  return (
    <Loaded query={description}>
      {(table) => {
        const tabs = table.entry.kind === "view" ? VIEW_TABS : TABLE_TABS;
        const current = tabs.find(({ id }) => id === tab) ?? tabs[0];
        return (
          <>
            <Tabs
              label="Table"
              tabs={tabs.map(({ id, label, icon }) => ({
                label,
                icon,
                href: paths.table({ rev: place.rev, name, tab: id }),
                isCurrent: id === current.id,
                counter: id === "snapshots" ? formatNumber(table.snapshotCount) : undefined,
              }))}
            />
            <current.Body place={place} table={table} />
          </>
        );
      }}
    </Loaded>
  );
}
