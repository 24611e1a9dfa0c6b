import { nameParts } from "../format";
import { useParam } from "../paths";
import { NamespaceContents } from "./EntryList";
import { Workspace } from "./Workspace";

export default function BrowsePage() {
  const [namespace] = useParam("ns");
  return (
    <Workspace selection={{ kind: "namespace", parts: nameParts(namespace ?? "") }}>
      {(place) => <NamespaceContents place={place} namespace={namespace} />}
    </Workspace>
  );
}
