import type { Schemas } from "../api/client";

/** What a grant allows, and where. */
export function GrantScope({ grant: { privilege, refs, namespace } }: { grant: Schemas["Grant"] }) {
  return (
    <>
      <strong>{privilege}</strong> on {refs === "*" ? "every ref" : <code>{refs}</code>} in{" "}
      {namespace ? <code>{namespace}</code> : "every namespace"}
    </>
  );
}
