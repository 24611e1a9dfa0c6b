import { useMutation } from "@tanstack/react-query";
import { api, reply, type Schemas } from "../api/client";
import { queryClient } from "../api/queries";

export function useRestore(onRestored: (restored: Schemas["Ref"]) => void) {
  return useMutation({
    mutationFn: (body: Schemas["RestoreRefRequest"]) =>
      reply(api.POST("/api/v1/ref-restores", { body })),
    onSuccess: onRestored,
    onSettled: () => void queryClient.invalidateQueries(),
  });
}
