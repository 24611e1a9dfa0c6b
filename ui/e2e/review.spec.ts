import type { Page } from "@playwright/test";
import type { Server } from "./support/server";
import { expect, expectAccessible, ORDERS, test } from "./support/test";

const MARKUP = "<img src=x onerror=alert(1)>";
const POLICY = `
branches:
  release/*:
    checks:
      - {name: order-ids, table: sales.orders, unique: [id]}
      - {name: signed off, external: true}
`;

const compare = (base: string, head: string) => `/compare?${new URLSearchParams({ base, head })}`;
const commitOf = (lake: Server, rev: string) =>
  lake.send("GET", `/api/v1/commit?${new URLSearchParams({ rev })}`);
const mergeButton = (page: Page) => page.getByRole("button", { name: /^Merge \w+ into/ });

async function rowsOf(lake: Server, rev: string) {
  return (await lake.send("GET", `/api/v1/rows?table=sales.orders&rev=${rev}`)).rows.sort();
}

async function ownerOf(lake: Server, rev: string) {
  const { properties } = await lake.send(
    "GET",
    `/api/v1/description?table=sales.orders&rev=${rev}`,
  );
  return properties.owner;
}

function setOwner(lake: Server, branch: string, owner: string) {
  return lake.send(
    "POST",
    `${lake.iceberg(branch)}/namespaces/sales/tables/orders`,
    { requirements: [], updates: [{ action: "set-properties", updates: { owner } }] },
    { "X-Moraine-Message": `Hand orders to ${owner}` },
  );
}

test("a failed check shows its rows, and a pending one how to report it", async ({
  page,
  lake,
}) => {
  await lake.branch("release/may");
  await lake.branch("review/twins");
  await lake.send("POST", "/api/v1/policies", { text: POLICY });
  await lake.load("review/twins", "sales.orders", "id,customer,amount\n2,Twin,5.00\n");
  const runs = async () => (await lake.send("GET", "/api/v1/check-runs?branch=release/may")).items;

  await page.goto("/compare?base=release/may");
  await page.getByRole("link", { name: "review/twins" }).click();
  await expect(page.getByRole("heading", { name: "Checks block this merge" })).toBeVisible();
  const failing = page.getByRole("region", { name: "Failing rows of order-ids" });
  await expect(failing.getByRole("row").nth(1).getByRole("cell").first()).toHaveText("2");
  await expect(mergeButton(page)).toBeDisabled();
  const [{ commit: preview }] = await runs();
  await expect(page.getByRole("region", { name: "command for signed off" })).toHaveText(
    `moraine check report 'signed off' --preview ${preview} --passed --url ${lake.url}`,
  );
  await expectAccessible(page);

  await page.getByRole("link", { name: /^Commits/ }).click();
  await expect(page.getByRole("list", { name: "Commits" }).getByRole("listitem")).toHaveCount(1);
  await page.getByRole("link", { name: /^Checks/ }).click();
  await expect(page.getByRole("region", { name: "Check runs" })).toContainText("refused");
  expect(await runs()).toHaveLength(1);
});

test("changed rows are reviewed, merged and reverted", async ({ page, lake }) => {
  await lake.branch("review/live");
  await lake.branch("review/fix");
  const fixed = ORDERS.replace("75.00", "80.10").replace(/3,Cedar.*/, `4,${MARKUP},1.00`);
  await lake.load("review/fix", "sales.orders", fixed, "--mode", "overwrite", "-m", MARKUP);
  const wide = "id,price\n9007199254740993,12345678901234567890.1234567890\n";
  await lake.load("review/fix", "sales.<b>wide", wide, "--type", "price=decimal(38,10)");

  await page.goto(compare("review/live", "review/fix"));
  const added = page.getByRole("region", { name: "Changed rows of sales.<b>wide" });
  await expect(added.getByRole("cell")).toHaveText([
    /added/,
    "9007199254740993",
    "12345678901234567890.1234567890",
  ]);
  const orders = page.getByRole("article", { name: "sales.orders" });
  await expect(orders).toContainText("2 rows added, 2 removed, 0 changed");
  await orders.getByRole("button", { name: "Pair rows by a key" }).click();
  await orders.getByRole("checkbox", { name: "id", exact: true }).check();
  await page.reload();
  await expect(orders).toContainText("1 row added, 1 removed, 1 changed");
  await expect(orders.getByRole("deletion")).toHaveText("75.00");
  await expect(orders.getByRole("insertion")).toHaveText("80.10");
  await expect(orders.getByRole("cell", { name: MARKUP })).toBeVisible();

  const reviewed = (await commitOf(lake, "review/fix")).id;
  await page.getByLabel("Commit message").fill(`Publish ${MARKUP}`);
  await mergeButton(page).click();
  await expect(page.getByRole("heading", { name: "Merged into review/live" })).toBeVisible();
  expect((await commitOf(lake, "review/live")).parents[1]).toBe(reviewed);
  expect(await rowsOf(lake, "review/live")).toEqual(await rowsOf(lake, reviewed));
  await page.getByRole("button", { name: "Delete branch" }).click();
  await expect(page.getByText("review/fix was deleted")).toBeVisible();
  await expect(commitOf(lake, "review/fix")).rejects.toThrow("REF_NOT_FOUND");

  await page.reload();
  await page.getByRole("link", { name: "View the commit" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`Publish ${MARKUP}`);
  await page.getByRole("link", { name: "Revert", exact: true }).click();
  await expect(page.getByRole("list", { name: "Effects" })).toContainText(
    "sales.<b>wide is dropped",
  );
  await expect(page.locator("main img")).toHaveCount(0);
  await expectAccessible(page);
  expect(await rowsOf(lake, "review/live")).toEqual(await rowsOf(lake, reviewed));
  await page.getByRole("button", { name: "Revert on review/live" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/^Revert/);
  expect(await rowsOf(lake, "review/live")).toEqual(await rowsOf(lake, "main"));
});

test("a side settles a conflict, and discards no commit unseen", async ({ page, lake }) => {
  await lake.branch("review/ours");
  await lake.branch("review/theirs");
  await setOwner(lake, "review/ours", "finance");
  await setOwner(lake, "review/theirs", "growth");

  await page.goto(compare("review/ours", "review/theirs"));
  const conflict = page.getByRole("group", { name: "Conflict in sales.orders" });
  await expect(conflict.getByRole("definition")).toHaveText([/to finance/, /to growth/]);
  await expect(mergeButton(page)).toBeDisabled();
  await conflict.getByRole("radio", { name: "Take the version of review/theirs" }).check();
  await page.reload();
  const discarded = conflict.getByRole("list", { name: "Discarded" }).getByRole("listitem");
  await expect(discarded).toHaveText([/to finance/]);
  await expectAccessible(page);

  await setOwner(lake, "review/ours", "legal");
  await mergeButton(page).click();
  await expect(page.getByRole("heading", { name: "review/ours has moved" })).toBeVisible();
  expect(await ownerOf(lake, "review/ours")).toBe("legal");
  await page.getByRole("button", { name: "Check again" }).click();
  await expect(discarded).toHaveCount(2);
  await mergeButton(page).click();
  await expect(page.getByRole("heading", { name: "Merged into review/ours" })).toBeVisible();
  expect(await ownerOf(lake, "review/ours")).toBe("growth");
});

test("a commit that came after the review is not published", async ({ page, lake }) => {
  await lake.branch("review/base");
  await lake.branch("review/busy");
  await setOwner(lake, "review/busy", "first");
  await page.goto(compare("review/base", "review/busy"));
  await expect(mergeButton(page)).toBeEnabled();

  await setOwner(lake, "review/busy", "second");
  await mergeButton(page).click();
  await expect(page.getByRole("alert")).toContainText("review/busy has moved");
  await expect(page.getByRole("insertion")).toHaveText("first");
  expect(await ownerOf(lake, "review/base")).toBeUndefined();
  await page.getByRole("button", { name: "Review the new commit" }).click();
  await expect(page.getByRole("insertion")).toHaveText("second");

  await setOwner(lake, "review/busy", "third");
  await mergeButton(page).click();
  await expect(page.getByRole("alert")).toContainText("publishes only that commit");
  await mergeButton(page).click();
  await expect(page.getByRole("link", { name: "Review what is new" })).toBeVisible();
  expect(await ownerOf(lake, "review/base")).toBe("second");
});

test("a table is restored on a chosen branch", async ({ page, lake }) => {
  await lake.branch("review/undo");
  await setOwner(lake, "review/undo", "right");
  const { id } = await commitOf(lake, "review/undo");
  await setOwner(lake, "review/undo", "wrong");

  await page.goto(`/commit?id=${id}`);
  await page.getByRole("link", { name: "Restore", exact: true }).click();
  await page.getByRole("button", { name: "on: main" }).click();
  await page.getByRole("combobox").fill("review/undo");
  await page.getByRole("option", { name: "review/undo" }).click();
  await page.getByRole("checkbox", { name: "sales.orders" }).check();
  await page.getByRole("button", { name: "Preview the restore" }).click();
  await expect(page.getByRole("list", { name: "Effects" })).toContainText(
    "sales.orders is put back",
  );
  expect(await ownerOf(lake, "review/undo")).toBe("wrong");
  await page.getByRole("button", { name: "Restore on review/undo" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/^Restore/);
  expect(await ownerOf(lake, "review/undo")).toBe("right");
});

test("a revert that conflicts says what putting the table back discards", async ({
  page,
  lake,
}) => {
  await lake.branch("review/later");
  await setOwner(lake, "review/later", "early");
  const { id } = await commitOf(lake, "review/later");
  await setOwner(lake, "review/later", "late");

  await page.goto(`/commit?id=${id}&rev=review/later&action=revert`);
  await page.getByRole("radio", { name: "Put back the version" }).check();
  await expect(page.getByRole("list", { name: "Discarded" })).toContainText("Hand orders to late");
  await page.getByRole("button", { name: "Revert on review/later" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/^Revert/);
  expect(await ownerOf(lake, "review/later")).toBeUndefined();
});
