import type { Page } from "@playwright/test";
import type { Server } from "./support/server";
import { expect, expectAccessible, test } from "./support/test";

function commit(server: Server, branch: string) {
  const body = { namespace: [crypto.randomUUID()] };
  const headers = { "X-Moraine-Author": "backfill", "X-Moraine-Message": "Add a namespace" };
  return server.send("POST", `${server.iceberg(branch)}/namespaces`, body, headers);
}

const refOf = (server: Server, name: string) => server.send("GET", `/api/v1/ref?name=${name}`);

const rowOf = (page: Page, name: string) =>
  page.getByRole("listitem").filter({ has: page.getByText(name, { exact: true }) });

test("creates a branch and a tag from any revision", async ({ page, lake }) => {
  await lake.branch("made/source");
  await commit(lake, "made/source");
  await page.goto("/branches?q=made%2F");
  const dialog = page.getByRole("dialog");
  const pick = async (revision: string) => {
    await dialog.getByRole("button", { name: "From: main" }).click();
    await dialog.getByRole("combobox", { name: /^Find/ }).fill(revision);
    await dialog.getByRole("option", { name: revision }).click();
  };

  await page.getByRole("button", { name: "New branch" }).click();
  await dialog.getByLabel("Name").fill("made/source");
  await page.keyboard.press("Enter");
  await expect(dialog.getByRole("alert")).toContainText("exists");
  await dialog.getByLabel("Name").fill("made/trial");
  await pick("main~1");
  await dialog.getByLabel("Expires").selectOption("In 7 days");
  await dialog.getByRole("button", { name: "Create branch" }).click();
  const trial = rowOf(page, "made/trial");
  await expect(trial.getByRole("img", { name: "1 behind and 0 ahead of main" })).toBeVisible();
  await expect(trial).toContainText(/Expires in [67] days/);
  const source = rowOf(page, "made/source");
  await expect(source.getByRole("img", { name: "0 behind and 1 ahead of main" })).toBeVisible();
  await expect(source).toContainText("by backfill · Add a namespace");
  await expect(source.getByRole("link", { name: "Compare" })).toHaveAttribute(
    "href",
    "/compare?base=main&head=made%2Fsource",
  );
  await expectAccessible(page);

  await page.getByRole("button", { name: "New tag" }).click();
  await dialog.getByLabel("Name").fill("made/v1");
  await pick("made/source");
  await dialog.getByRole("button", { name: "Create tag" }).click();
  await expect(page).toHaveURL("/branches?view=tags&q=made%2F");
  await page.reload();
  await expect(page.getByRole("list", { name: "Tags" }).getByRole("listitem")).toHaveText([
    /made\/v1/,
  ]);
  const { commit: head } = await refOf(lake, "made/source");
  expect(await refOf(lake, "made/v1")).toMatchObject({ type: "tag", commit: head });
  await page.getByLabel("Search by name").fill("made/none");
  await expect(page.getByText("No tag matches “made/none”")).toBeVisible();
});

test("deletes only what it warned of, and brings it back", async ({ page, lake }) => {
  await lake.branch("gone/work");
  await commit(lake, "gone/work");
  await page.goto("/branches?q=gone%2F");
  const dialog = page.getByRole("dialog");
  const confirm = dialog.getByRole("button", { name: "Delete branch" });

  await page.getByRole("button", { name: "Delete gone/work" }).click();
  await expect(dialog).toContainText("1 commit that main does not have");
  await commit(lake, "gone/work");
  await confirm.click();
  await expect(dialog.getByRole("alert")).toBeVisible();
  await expect(dialog).toContainText("2 commits that main does not have");
  const { commit: head } = await refOf(lake, "gone/work");
  await confirm.click();
  await expect(page.getByText("No branch matches")).toBeVisible();
  await expect(refOf(lake, "gone/work")).rejects.toThrow("404");

  await page.keyboard.press("Tab");
  await expect(page.getByRole("button", { name: "Bring back" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(rowOf(page, "gone/work")).toBeVisible();
  expect((await refOf(lake, "gone/work")).commit).toBe(head);

  await lake.send("DELETE", "/api/v1/refs?name=gone/work", undefined, {
    "X-Moraine-Author": "tidy",
  });
  await page.getByRole("link", { name: "Deleted" }).click();
  await expect(rowOf(page, "gone/work")).toContainText("by tidy");
  await page.getByRole("button", { name: "Bring back gone/work" }).click();
  await expect(page.getByText("Nothing deleted matches")).toBeVisible();
  expect((await refOf(lake, "gone/work")).commit).toBe(head);
});
