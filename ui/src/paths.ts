import { useLocation } from "wouter";
import { useUrlQuery } from "./components/useUrlQuery";

type Query = Record<string, string | undefined>;

/** Revisions and names travel in the query, where their slashes and dots mean nothing. */
function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter((pair): pair is [string, string] => Boolean(pair[1]));
  return given.length === 0 ? path : `${path}?${new URLSearchParams(given).toString()}`;
}

export const paths = {
  browse: (query: { rev?: string; ns?: string; q?: string } = {}) => withQuery("/browse", query),
  table: (query: { rev?: string; name: string; tab?: string }) => withQuery("/table", query),
  history: (query: { rev?: string; table?: string; author?: string } = {}) =>
    withQuery("/history", query),
  commit: (id: string, rev?: string) => withQuery("/commit", { id, rev }),
  branches: (query: { view?: string; q?: string } = {}) => withQuery("/branches", query),
  compare: (query: { base?: string; head?: string } = {}) => withQuery("/compare", query),
  admin: (section = "policy", query: Query = {}) => withQuery(`/admin/${section}`, query),
};

/** One parameter of the page's URL. Typing should `replace`, so that Back leaves the page. */
export function useParam(
  name: string,
): [string | undefined, (value: string | undefined, options?: { replace: boolean }) => void] {
  const { params, hrefWith } = useUrlQuery();
  const [, navigate] = useLocation();
  return [
    params.get(name) || undefined,
    (value, options) => navigate(hrefWith({ [name]: value || undefined }), options),
  ];
}
