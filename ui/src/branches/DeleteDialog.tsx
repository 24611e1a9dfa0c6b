import { AlertIcon } from "@primer/octicons-react";
import { useQuery } from "@tanstack/react-query";
import { api, reply, type Schemas } from "../api/client";
import { useDefaultBranch, useWrite } from "../api/queries";
import { Dialog } from "../components/Dialog";
import { Loading } from "../components/states";
import { count } from "../format";

interface Props {
  target: Schemas["Ref"];
  onDeleted: (deleted: Schemas["Ref"]) => void;
  onClose: () => void;
}

/** Deletes a ref only if it is still at the commit of which the warning speaks. */
export function DeleteDialog({ target: { name, type, commit }, onDeleted, onClose }: Props) {
  const from = useDefaultBranch();
  const comparison = useQuery({
    queryKey: ["comparison", "deletion", from, name],
    queryFn: ({ signal }) =>
      reply(api.GET("/api/v1/comparison", { params: { query: { from, to: name } }, signal })),
    gcTime: 0,
  });
  const expected = comparison.data?.to ?? commit;
  const deletion = useWrite(
    () => reply(api.DELETE("/api/v1/refs", { params: { query: { name, type, expected } } })),
    onDeleted,
  );
  return (
    <Dialog
      title={`Delete ${name}?`}
      onClose={onClose}
      action={{
        label: `Delete ${type}`,
        run: () => deletion.mutate(),
        isDangerous: true,
        isDisabled: comparison.isFetching,
        isPending: deletion.isPending,
        error: deletion.error,
      }}
    >
      {comparison.isPending ? (
        <Loading lines={1} />
      ) : comparison.isError || comparison.data.ahead > 0 ? (
        <div className="notice warning" role="status">
          <AlertIcon />
          <p>
            {comparison.isError
              ? `This ${type} may have unmerged commits. ${comparison.error.message}`
              : `This ${type} has ${count(comparison.data.ahead, "commit")} that ${from} does not have.`}
          </p>
        </div>
      ) : (
        <p>
          All commits of this {type} are in {from}.
        </p>
      )}
      <p className="muted">
        Engines that use it will no longer find it. It can be brought back until garbage collection
        releases its files.
      </p>
    </Dialog>
  );
}
