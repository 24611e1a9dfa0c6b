import type { Page } from "@playwright/test";
import { Server } from "./support/server";
import { test, expect, expectAccessible } from "./support/test";

let server: Server;

test.beforeAll(async () => {
  server = await Server.start("token");
});
test.afterAll(() => server.stop());

const button = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true });
const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });

async function signIn(page: Page, token = server.token ?? "") {
  await field(page, "Token").fill(token);
  await button(page, "Sign in").click();
}

async function statusFor(token: string, path: string) {
  return (await fetch(server.url + path, { headers: { Authorization: `Bearer ${token}` } })).status;
}

test("signing in leads to the URL asked for, and a policy is applied after its dry run", async ({
  page,
}) => {
  const url = `${server.url}/admin/policy?view=edit`;
  await page.goto(url);
  await signIn(page, "mrn_wrong");
  await expect(page.getByRole("alert")).toContainText("The token is not valid");
  await expectAccessible(page);
  await signIn(page);
  const editor = field(page, "Policy, in YAML");
  await editor.fill("branches:\n  main:\n    direct-write: false\n");
  expect(page.url()).toBe(url);
  await button(page, "Dry run").click();
  await expect(page.getByRole("alert")).toContainText(/line 3/i);
  await expect(button(page, "Apply")).toBeDisabled();

  const text = "gc: {every: 1d}\nbranches:\n  ghost:\n    direct-writes: false\n";
  await editor.fill(text);
  await button(page, "Dry run").click();
  await expect(page.getByRole("list", { name: "Warnings" })).toContainText("ghost");
  await expectAccessible(page);
  expect((await server.send("GET", "/api/v1/policy")).version).toBe(0);

  await server.send("POST", "/api/v1/policies", { text: "branches: {}\n" });
  await button(page, "Apply").click();
  await expect(page.getByRole("alert")).toContainText("applied version 1 while you were editing");
  await button(page, "Go on from version 1").click();
  await button(page, "Dry run").click();
  await field(page, "Message").fill("Protect <b>ghost</b>");
  await button(page, "Apply").click();
  await expect(page.getByRole("heading", { name: "Version 2" })).toBeVisible();
  expect(await server.send("GET", "/api/v1/policy")).toMatchObject({ version: 2, text });
  await link(page, "Versions").click();
  await expect(page.getByRole("list", { name: "Versions" })).toContainText("Protect <b>ghost</b>");
  await link(page, "Jobs").click();
  await link(page, "Schedules").click();
  await expect(page.getByRole("list", { name: "Schedules" })).toContainText(
    "Garbage collection every 1d",
  );
});

test("garbage is collected only after a dry run with the same settings", async ({ page }) => {
  for (const branch of ["etl/kept", "etl/gone"]) {
    await server.branch(branch);
    const schema = {
      type: "struct",
      fields: [{ id: 1, name: "id", type: "long", required: true }],
    };
    await server.send(
      "POST",
      `${server.iceberg(branch)}/namespaces/web/tables`,
      { name: "clicks", schema },
      { "X-Moraine-Create-Namespaces": "true" },
    );
  }
  await server.send("DELETE", "/api/v1/refs?name=etl/gone");
  await page.goto(`${server.url}/admin/gc`);
  await signIn(page);
  await field(page, "Retention").fill("0s");
  await field(page, "Grace period").fill("0s");
  const collect = button(page, "Collect garbage…");
  await expect(collect).toHaveCount(0);
  await button(page, "Start a dry run").click();
  await expect(page.getByText(/^Would free 1 file/)).toBeVisible();
  await page.reload();
  await expect(page.getByRole("row", { name: /etl\/kept/ })).toContainText("Its current state");
  await expectAccessible(page);

  await field(page, "Retention").fill("1d");
  await expect(collect).toHaveCount(0);
  await field(page, "Retention").fill("0s");
  await collect.click();
  await button(page, "Delete the files").click();
  await expect(page.getByText(/^Freed 1 file/)).toBeVisible();
  expect((await server.send("GET", "/api/v1/jobs?kind=gc")).items).toMatchObject([
    {
      dryRun: false,
      options: { retain: "0s", grace: "0s" },
      result: { gc: { freed: { files: 1 } } },
    },
    { dryRun: true },
  ]);
  await link(page, "Jobs").click();
  await expect(page.getByRole("list", { name: "Jobs" }).getByRole("listitem")).toContainText([
    /Freed 1 file/,
    /Would free 1 file/,
  ]);
});

test("a token may do what its grant allows, until it is revoked", async ({ page }) => {
  await page.goto(`${server.url}/admin/principals`);
  await signIn(page);
  await button(page, "New principal").click();
  await field(page, "Name").fill("etl");
  await button(page, "Create").click();
  await button(page, "Roles of etl").click();
  await field(page, "Role to assign").fill("loaders");
  await button(page, "Assign").click();
  await expect(page.getByRole("list", { name: "Principals" })).toContainText("etl in loaders");
  await link(page, "Tokens of etl").click();
  await button(page, "New token").click();
  await button(page, "Create").click();
  const secret = await field(page, "Secret").inputValue();
  await button(page, "Close").click();
  expect(await statusFor(secret, "/api/v1/commit?rev=main")).toBe(403);

  await link(page, "Grants").click();
  await button(page, "Give a grant").click();
  await field(page, "To").selectOption("role");
  await field(page, "Name").fill("loaders");
  await field(page, "Branches and tags").fill("main");
  await expectAccessible(page);
  await button(page, "Give").click();
  await expect(page.getByRole("list", { name: "Grants" })).toContainText(
    "loaders has read on main",
  );
  expect(await statusFor(secret, "/api/v1/commit?rev=main")).toBe(200);

  const extra = { principal: "etl", privilege: "read", refs: "*" };
  await server.send("POST", "/api/v1/grants", extra);
  expect(await statusFor(secret, "/api/v1/policy")).toBe(200);
  await page.reload();
  await button(page, /^Revoke grant \d+ of etl$/).click();
  await button(page, "Revoke").click();
  await expect(page.getByRole("list", { name: "Grants" }).getByRole("listitem")).toHaveCount(2);
  expect(await statusFor(secret, "/api/v1/policy")).toBe(403);

  await link(page, "Audit log").click();
  await expect(page.getByRole("list", { name: "Events" })).toContainText("grant.give");
  await expectAccessible(page);
  await field(page, "Action").fill("token.create");
  await field(page, "Since").fill("2020-01-01T00:00");
  await button(page, "Filter").click();
  await expect(page.getByRole("list", { name: "Events" }).getByRole("listitem")).toHaveText([
    /token\.create.*etl/,
  ]);

  await button(page, "Account: admin").click();
  await button(page, "Sign out").click();
  await expect(field(page, "Token")).toBeVisible();
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  await signIn(page, secret);
  await expect(page.getByRole("alert")).toContainText("etl lacks the grant admin");
  await button(page, "Account: etl").click();
  await expect(page.getByRole("dialog")).toContainText(
    "read on main in every namespace, through loaders",
  );
  await button(page, "Close").click();
  await link(page, "Tokens").click();
  await button(page, /^Revoke token \d+ of etl$/).click();
  await button(page, "Revoke").click();
  await expect(page.getByRole("status")).toContainText(/You were signed out.*not valid/);
  expect(await statusFor(secret, "/api/v1/identity")).toBe(401);
});

test("without authentication there is no sign-in, and a page says how to turn it on", async ({
  page,
}) => {
  await page.goto("/admin/grants");
  await expect(page.getByRole("main")).toContainText("moraine serve --auth token");
  await expect(button(page, /^Account/)).toHaveCount(0);
  await link(page, "Garbage collection").click();
  await expect(button(page, "Start a dry run")).toBeEnabled();
});
