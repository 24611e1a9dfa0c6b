import { useQuery } from "@tanstack/react-query";
import { api, reply, type Schemas } from "../api/client";
import type { Range } from "./changes/range";
import { isRetained } from "./revisions";

export type Comparison = Schemas["Comparison"] & {
  /** From where the two parted to the head, or from the base itself if `isDirect`. */
  range: Range;
  /** Every merge base is past retention. */
  isDirect: boolean;
};

/** How two commits are related, and what the head would bring. */
export function useComparison(from: string, to: string) {
  return useQuery({
    queryKey: ["review", "comparison", from, to],
    queryFn: async ({ signal }): Promise<Comparison> => {
      const comparison = await reply(
        api.GET("/api/v1/comparison", { params: { query: { from, to } }, signal }),
      );
      for (const start of comparison.mergeBases) {
        if (start === from || start === to || (await isRetained(start, signal)))
          return { ...comparison, range: { from: start, to }, isDirect: false };
      }
      return { ...comparison, range: { from, to }, isDirect: true };
    },
    staleTime: "static",
  });
}
