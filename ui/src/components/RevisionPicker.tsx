import {
  ClockIcon,
  GitBranchIcon,
  GitCommitIcon,
  TagIcon,
  TriangleDownIcon,
} from "@primer/octicons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useCombobox } from "downshift";
import { useEffect, useRef, useState } from "react";
import { api, reply } from "../api/client";
import { useDefaultBranch } from "../api/queries";
import { formatAgo, revisionLabel } from "../format";
import { ErrorNotice } from "./states";
import { useDebounced } from "./useDebounced";

const MAX_SHOWN = 50;
const ICONS = { branch: GitBranchIcon, tag: TagIcon, commit: GitCommitIcon, time: ClockIcon };
const COMMIT = /^[0-9a-f]{4,64}$|~/i;

interface Props {
  /** Such as "base". It names the control for screen readers, and shows unless `isLabelHidden`. */
  label: string;
  isLabelHidden?: boolean;
  value: string | undefined;
  onChange: (revision: string) => void;
  /** For the target of a write. */
  onlyBranches?: boolean;
}

interface Choice {
  revision: string;
  kind: keyof typeof ICONS;
  detail: string;
}

/** Picks a branch, a tag, a commit, or a branch as it stood at a time. */
export function RevisionPicker(props: Props) {
  const { label, isLabelHidden, value } = props;
  const [isOpen, setOpen] = useState(false);
  const picker = useRef<HTMLDivElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!isOpen) return;
    const listening = new AbortController();
    const closeOutside = ({ target }: Event) => {
      if (!(target instanceof Node && picker.current?.contains(target))) setOpen(false);
    };
    const closeOnEscape = (event: KeyboardEvent) => {
      if (event.key !== "Escape") return;
      // A dialog around the picker stays open.
      event.preventDefault();
      setOpen(false);
      button.current?.focus();
    };
    document.addEventListener("pointerdown", closeOutside, listening);
    document.addEventListener("focusin", closeOutside, listening);
    document.addEventListener("keydown", closeOnEscape, listening);
    return () => listening.abort();
  }, [isOpen]);
  const Mark =
    ICONS[value?.includes("@") ? "time" : value && COMMIT.test(value) ? "commit" : "branch"];
  const shown = value ? revisionLabel(value) : "Choose…";
  return (
    <div className="picker" ref={picker}>
      <button
        ref={button}
        type="button"
        className="button"
        aria-expanded={isOpen}
        aria-label={`${label}: ${shown}`}
        onClick={() => setOpen(!isOpen)}
      >
        <Mark />
        {!isLabelHidden && <span className="muted">{label}:</span>}
        <span className="truncate">{shown}</span>
        <TriangleDownIcon />
      </button>
      {isOpen && (
        <Panel
          {...props}
          onChange={(revision) => {
            setOpen(false);
            button.current?.focus();
            props.onChange(revision);
          }}
        />
      )}
    </div>
  );
}

function Panel({ value, onChange, onlyBranches }: Props) {
  const [text, setText] = useState("");
  const typed = text.trim();
  const search = useDebounced(typed) || undefined;
  const type = onlyBranches ? "branch" : undefined;
  const refs = useQuery({
    queryKey: ["refs", "picker", search, type],
    queryFn: ({ signal }) =>
      reply(
        api.GET("/api/v1/refs", { params: { query: { search, type, limit: MAX_SHOWN } }, signal }),
      ),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  // Narrowed here too, so that Enter never takes a result of the text before.
  const choices: Choice[] = (refs.data?.items ?? [])
    .filter((ref) => ref.name.toLowerCase().includes(typed.toLowerCase()))
    .sort((one, other) => Number(other.name === typed) - Number(one.name === typed))
    .map((ref) => ({ revision: ref.name, kind: ref.type, detail: formatAgo(ref.updatedAt) }));
  if (
    !onlyBranches &&
    (COMMIT.test(typed) || typed.includes("@")) &&
    choices[0]?.revision !== typed
  ) {
    choices.push({ revision: typed, kind: "commit", detail: "revision" });
  }
  const combobox = useCombobox({
    items: choices,
    isOpen: true,
    inputValue: text,
    selectedItem: null,
    defaultHighlightedIndex: 0,
    itemToString: (choice) => choice?.revision ?? "",
    // Moving on to the time below must not pick the highlighted ref.
    stateReducer: (state, { type: action, changes }) =>
      action === useCombobox.stateChangeTypes.InputBlur ? state : changes,
    onSelectedItemChange: ({ selectedItem }) => selectedItem && onChange(selectedItem.revision),
  });
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), []);
  const prompt = onlyBranches ? "Find a branch" : "Find a branch, tag or commit";
  return (
    <div className="picker-panel">
      <input
        {...combobox.getInputProps({
          ref: input,
          "aria-label": prompt,
          onChange: (event) => setText(event.currentTarget.value),
        })}
        placeholder={prompt}
      />
      <ul
        {...combobox.getMenuProps({ "aria-label": "Revisions" })}
        role="listbox"
        tabIndex={0}
        hidden={choices.length === 0}
      >
        {choices.map((choice, index) => {
          const Mark = ICONS[choice.kind];
          return (
            <li key={choice.revision} {...combobox.getItemProps({ item: choice, index })}>
              <Mark />
              <span className="grow truncate">{choice.revision}</span>
              <span className="muted small">{choice.detail}</span>
            </li>
          );
        })}
      </ul>
      <ErrorNotice error={refs.error} />
      {refs.data?.nextPageToken && (
        <p className="muted small">There are more. Type to narrow them down.</p>
      )}
      {choices.length === 0 && !refs.isError && (
        <p className="muted" role="status">
          {refs.isFetching || typed !== (search ?? "") ? "Searching…" : "Nothing matches."}
        </p>
      )}
      {!onlyBranches && <TimeChoice revision={value} onChange={onChange} />}
    </div>
  );
}

function TimeChoice({
  revision,
  onChange,
}: {
  revision: string | undefined;
  onChange: (revision: string) => void;
}) {
  const defaultBranch = useDefaultBranch();
  const start = revision?.split(/[@~]/, 1)[0];
  const branch = start && !COMMIT.test(start) ? start : defaultBranch;
  const [time, setTime] = useState("");
  return (
    <div className="picker-time">
      <label className="field grow">
        <span className="truncate">{branch} as it stood at</span>
        <input
          type="datetime-local"
          step={1}
          max="9999-12-31T00:00"
          value={time}
          onChange={(event) => setTime(event.target.value)}
        />
      </label>
      <button
        type="button"
        className="button"
        disabled={!time}
        onClick={() => onChange(`${branch}@${new Date(time).toISOString().replace(".000", "")}`)}
      >
        Go
      </button>
    </div>
  );
}
