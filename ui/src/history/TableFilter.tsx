import { EyeIcon, TableIcon } from "@primer/octicons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useCombobox } from "downshift";
import { useState } from "react";
import { api, reply, type Schemas } from "../api/client";
import { ErrorNotice } from "../components/states";
import { useDebounced } from "../components/useDebounced";

const MAX_SHOWN = 20;
const MAX_PAGES = 10;

/** A page can hold only namespaces, or nothing, and still have a next one. */
async function findTables(rev: string, search: string, signal: AbortSignal) {
  const found: Schemas["Entry"][] = [];
  let pageToken: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const query = { rev, search, pageToken };
    const page: { items: Schemas["Entry"][]; nextPageToken?: string } = await reply(
      api.GET("/api/v1/entries", { params: { query }, signal }),
    );
    found.push(...page.items.filter((entry) => entry.kind !== "namespace"));
    pageToken = page.nextPageToken;
    if (!pageToken || found.length >= MAX_SHOWN) break;
  }
  return found;
}

interface Props {
  rev: string;
  value: string | undefined;
  onChange: (table: string | undefined) => void;
}

/** Picks a table or view of a revision. What is typed takes effect once it is chosen. */
export function TableFilter({ rev, value, onChange }: Props) {
  const [draft, setDraft] = useState<string>();
  const [isOpen, setOpen] = useState(false);
  const typed = draft?.trim() ?? "";
  const search = useDebounced(typed);
  const tables = useQuery({
    queryKey: ["entries", "suggestions", rev, search],
    queryFn: ({ signal }) => findTables(rev, search, signal),
    placeholderData: keepPreviousData,
    enabled: isOpen,
  });
  // Narrowed here too, so that no suggestion is left over from the text before.
  const choices = (tables.data ?? [])
    .filter(({ name }) => name.toLowerCase().includes(typed.toLowerCase()))
    .slice(0, MAX_SHOWN);
  const choose = (table: string) => {
    setDraft(undefined);
    onChange(table || undefined);
  };
  const combobox = useCombobox({
    items: choices,
    isOpen,
    inputValue: draft ?? value ?? "",
    selectedItem: null,
    itemToString: (entry) => entry?.name ?? "",
    onIsOpenChange: (changes) => setOpen(changes.isOpen),
    onSelectedItemChange: ({ selectedItem }) => selectedItem && choose(selectedItem.name),
  });
  return (
    <div className="picker table-filter">
      <input
        {...combobox.getInputProps({
          "aria-label": "Filter by table",
          onChange: ({ currentTarget: { value: text } }) => (text ? setDraft(text) : choose("")),
          onBlur: () => setDraft(undefined),
          onKeyDown: ({ key }) => {
            if (key === "Escape") setDraft(undefined);
            else if (key === "Enter" && typed && combobox.highlightedIndex < 0) choose(typed);
          },
        })}
        placeholder="Filter by table"
        spellCheck={false}
      />
      <div className="picker-panel" hidden={!isOpen}>
        <ul {...combobox.getMenuProps({ "aria-label": "Tables" })} hidden={choices.length === 0}>
          {choices.map((entry, index) => (
            <li key={entry.name} {...combobox.getItemProps({ item: entry, index })}>
              {entry.kind === "view" ? <EyeIcon /> : <TableIcon />}
              <span className="truncate">{entry.name}</span>
            </li>
          ))}
        </ul>
        <ErrorNotice error={tables.error} />
        {choices.length === 0 && !tables.isError && (
          <p className="muted" role="status">
            {tables.isFetching || typed !== search ? "Searching…" : "No table matches."}
          </p>
        )}
      </div>
    </div>
  );
}
