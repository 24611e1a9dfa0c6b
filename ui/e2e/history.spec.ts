import { BUNDLE, LaneLayout, MAX_LANES } from "../src/history/lanes";
import type { Server } from "./support/server";
import { expect, expectAccessible, test } from "./support/test";

const MARKUP = `<img src=x onerror="alert(1)"> & <b>bold</b>`;

/** From "merge:target,source target:base", children first. */
function logOf(text: string) {
  return text.split(" ").map((word) => {
    const [id, parents] = word.split(":");
    return { id, parents: parents?.split(",") ?? [] };
  });
}

function commit(server: Server, branch: string, author: string, message: string, table?: string) {
  const headers = { "X-Moraine-Author": author, "X-Moraine-Message": encodeURIComponent(message) };
  const namespaces = `${server.iceberg(branch)}/namespaces`;
  if (!table) return server.send("POST", namespaces, { namespace: [crypto.randomUUID()] }, headers);
  const schema = { type: "struct", fields: [{ id: 1, name: "id", type: "long", required: false }] };
  return server.send("POST", `${namespaces}/sales/tables`, { name: table, schema }, headers);
}

test("a merge opens a lane, which ends at the commit where the branch began", () => {
  const log = logOf("merge:target,source source:base target:base base:root root");
  const { rows, width } = new LaneLayout().extend(log);
  expect(width).toBe(2);
  expect(rows).toEqual([
    { lane: 0, incoming: [], outgoing: [0, 1], passing: [] },
    { lane: 1, incoming: [1], outgoing: [1], passing: [0] },
    { lane: 0, incoming: [0], outgoing: [0], passing: [1] },
    { lane: 0, incoming: [0, 1], outgoing: [0], passing: [] },
    { lane: 0, incoming: [0], outgoing: [], passing: [] },
  ]);
});

test("in 100,000 commits every line leads to its parent, within the bound on lanes", () => {
  const size = 100_000;
  let seed = 8;
  const random = (bound: number) => (seed = (seed * 48_271) % 2_147_483_647) % bound;
  const log = Array.from({ length: size }, (_, at) => {
    const reach = at % 10_000 < 5000 ? 6 : 300;
    const parents = new Set([at + 1 + random(3)]);
    if (random(3) === 0) parents.add(at + 1 + random(reach));
    return { id: `${at}`, parents: [...parents].filter((id) => id < size).map(String) };
  });
  const layout = new LaneLayout();
  const first = layout.extend(log.slice(0, 1)).rows[0];
  for (let known = 500; known <= size; known += 500) layout.extend(log.slice(0, known));
  expect(layout.rows[0]).toBe(first);
  expect(layout.rows).toHaveLength(size);
  expect(layout.width).toBe(MAX_LANES + 1);

  // Follows the drawing as a reader would: each lane carries the parents that were sent down it.
  const carried = Array.from({ length: layout.width }, () => new Set<string>());
  const faulty = log.filter(({ id, parents }, at) => {
    const { lane, incoming, outgoing, passing } = layout.rows[at];
    const lanesWhere = (holds: (ids: Set<string>) => boolean) =>
      carried.flatMap((ids, column) => (holds(ids) ? [column] : [])).join();
    const isReached = lanesWhere((ids) => ids.delete(id)) === incoming.join();
    const isUnbroken = lanesWhere((ids) => ids.size > 0) === passing.join();
    const isClear = lane === BUNDLE || !passing.includes(lane);
    parents.forEach((parent, position) => carried[outgoing[position]].add(parent));
    const isUnambiguous = carried.every((ids, column) => column === BUNDLE || ids.size <= 1);
    return !(isReached && isUnbroken && isClear && isUnambiguous);
  });
  expect(faulty.slice(0, 3)).toEqual([]);
});

test("draws a merge with its labels, and filters by table and author", async ({ page, lake }) => {
  await lake.branch("graph/trunk");
  await lake.branch("graph/side");
  await commit(lake, "graph/side", "backfill", "Add refunds", "graph_refunds");
  await commit(lake, "graph/trunk", "ingest", `${MARKUP}\n\nA body`);
  await lake.send("POST", "/api/v1/refs", { name: "graph/v1", type: "tag", from: "graph/trunk" });
  const merge = { source: "graph/side", target: "graph/trunk", message: "Publish refunds" };
  const merged = await lake.send("POST", "/api/v1/merges", merge);

  await page.goto("/history?rev=graph%2Ftrunk");
  const list = page.getByRole("list", { name: "Commits" });
  const rows = list.getByRole("listitem");
  const [top, side, trunk] = ["Publish refunds", "Add refunds", MARKUP].map((name) =>
    rows.filter({ has: page.getByRole("link", { name, exact: true }) }),
  );
  await expect(top.getByRole("img", { name: "Merge commit" }).locator("path")).toHaveCount(2);
  await expect(trunk.locator("circle")).toHaveClass("lane-0");
  await expect(side.locator("circle")).toHaveClass("lane-1");
  await expect(top.getByRole("link", { name: "branch graph/trunk" })).toBeVisible();
  await expect(side.getByRole("link", { name: "branch graph/side" })).toBeVisible();
  await expect(trunk.getByRole("link", { name: "tag graph/v1" })).toBeVisible();
  await expect(list.locator("img, b")).toHaveCount(0);
  await expect(top.getByRole("link", { name: "Publish refunds" })).toHaveAttribute(
    "href",
    `/commit?id=${merged.commit}&rev=graph%2Ftrunk`,
  );
  await expectAccessible(page);

  await page.getByLabel("Filter by author").fill("INGEST");
  await expect(rows).toHaveText([/bold/]);
  await expect(list.locator(".commit-graph path")).toHaveCount(0);

  await page.getByRole("combobox", { name: "Filter by table" }).fill("graph_ref");
  await page.getByRole("option", { name: "sales.graph_refunds" }).click();
  await expect(page.getByText("No commits match")).toBeVisible();
  await page.getByLabel("Filter by author").clear();
  await expect(page).toHaveURL("/history?rev=graph%2Ftrunk&table=sales.graph_refunds");
  await page.reload();
  await expect(side).toBeVisible();
  await expect(trunk).toHaveCount(0);
  await expect(list.locator(".commit-graph path")).toHaveCount(0);

  await page.getByRole("combobox", { name: "Filter by table" }).fill("sales.nothing");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("sales.nothing");
  await page.getByRole("link", { name: "Clear filters" }).click();
  await expect(side.locator("circle")).toHaveClass("lane-1");
});

test("scrolling fetches older commits, and draws only those near sight", async ({ page, lake }) => {
  await lake.branch("graph/long");
  for (let step = 1; step <= 55; step++) await commit(lake, "graph/long", "ingest", `Step ${step}`);
  const { items } = await lake.send("GET", "/api/v1/log?rev=graph/long&limit=1000");

  await page.goto("/history?rev=graph%2Flong");
  await expect(page.getByRole("heading", { name: "50+ commits" })).toBeVisible();
  await page.keyboard.press("End");
  await expect(page.getByRole("heading", { name: `${items.length} commits` })).toBeAttached();
  const oldest = page.getByRole("link", { name: "Step 1", exact: true });
  await oldest.scrollIntoViewIfNeeded();
  await expect(oldest).toBeInViewport();
  await expect(page.getByRole("link", { name: "Step 55" })).toHaveCount(0);
});
