import type { Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { ENGINES } from "../src/browse/snippets";
import { FRAME, plot } from "../src/browse/plot";
import { expect, expectAccessible, test } from "./support/test";

const BRANCH = "browse/it's-$new";
const MARKUP = "<img src=x onerror=alert(1)>";
const VIEW_SQL = "SELECT id FROM shop.payments WHERE note <> '<b>'";
const ID = { id: 1, name: "id", type: "long", required: true, doc: "The payment's number" };

async function pick(page: Page, revision: string) {
  await page.getByRole("button", { name: /^Revision:/ }).click();
  await page.getByRole("combobox", { name: /^Find/ }).fill(revision);
  await page.getByRole("option", { name: revision }).click();
}

function tableUrl(name: string, query: Record<string, string> = {}) {
  return `/table?${new URLSearchParams({ rev: BRANCH, name, ...query })}`;
}

test.beforeAll(async ({ lake }) => {
  await lake.branch(BRANCH);
  const routes = lake.iceberg(BRANCH).replaceAll("'", "~27");
  const create = (path: string, body: object) =>
    lake.send("POST", `${routes}/namespaces${path}`, body, {
      "X-Moraine-Create-Namespaces": "true",
    });
  const amount = { id: 2, name: "amount", type: "decimal(22,2)", required: false };
  const note = { id: 3, name: "note", type: "string", required: false };
  const city = { id: 5, name: "city", type: "string", required: false };
  const address = {
    id: 4,
    name: "address",
    type: { type: "struct", fields: [city] },
    required: false,
  };
  await create("/shop/tables", {
    name: "payments",
    schema: { type: "struct", "identifier-field-ids": [1], fields: [ID, amount, note, address] },
    "partition-spec": {
      "spec-id": 0,
      fields: [{ "source-id": 1, name: "part", transform: "bucket[1]" }],
    },
    properties: { owner: "finance" },
  });
  await lake.send("POST", "/api/v1/refs", { name: "browse-v1", type: "tag", from: BRANCH });
  await lake.load(
    BRANCH,
    "shop.payments",
    `id,amount,note\n9007199254740993,12345678901234567890.10,${MARKUP}\n2,0.50,plain\n`,
  );
  await create("/shop/views", {
    name: "noted",
    schema: { type: "struct", "schema-id": 0, fields: [ID] },
    "view-version": {
      "version-id": 1,
      "timestamp-ms": Date.now(),
      "schema-id": 0,
      summary: {},
      "default-namespace": ["shop"],
      representations: [{ type: "sql", dialect: "spark", sql: VIEW_SQL }],
    },
    properties: {},
  });
  await create("", { namespace: ["shop", "v1.2", "deep"] });
});

test("browses from the picker and the tree to a table, and on to a tag and a time", async ({
  page,
  lake,
}) => {
  await page.goto("/");
  await pick(page, BRANCH);
  await expect(page.getByText("4 commits ahead, 0 behind")).toBeVisible();
  await expect(page.getByRole("link", { name: "Compare with main" })).toHaveAttribute(
    "href",
    `/compare?${new URLSearchParams({ base: "main", head: BRANCH })}`,
  );
  const item = (name: string) => page.getByRole("treeitem", { name, exact: true });
  await item("shop").click();
  await expect(page.getByRole("list", { name: "Contents" }).getByRole("listitem")).toHaveText([
    /v1\.2/,
    /noted|payments/,
    /noted|payments/,
  ]);
  await expectAccessible(page);
  await expect(item("shop")).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  await expect(item("deep")).toHaveAttribute("aria-level", "3");
  await page.keyboard.press("p");
  await expect(item("payments")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("payments");
  await expect(item("deep")).toBeVisible();
  await expect(item("payments")).toBeFocused();

  await page.reload();
  await expect(item("payments")).toHaveAttribute("aria-selected", "true");
  const schema = page.getByRole("region", { name: "Schema" });
  await expect(schema.getByRole("row").nth(1)).toHaveText(
    /id.*key.*long.*required.*payment's number/,
  );
  await expect(schema.getByRole("cell", { name: "address.city" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Details" })).toContainText("bucket");
  await expect(page.getByRole("region", { name: "Properties" })).toContainText("ownerfinance");

  await page.getByRole("link", { name: "Rows", exact: true }).click();
  await pick(page, "browse-v1");
  await expect(page.getByText("This table has no rows")).toBeVisible();

  await pick(page, BRANCH);
  await page.getByRole("button", { name: /^Revision:/ }).click();
  const { time } = await lake.send("GET", `/api/v1/commit?rev=${encodeURIComponent(BRANCH)}`);
  const later = await page.evaluate(
    (at) =>
      new Date(Date.parse(at) + 120_000 - new Date().getTimezoneOffset() * 60_000)
        .toISOString()
        .slice(0, 16),
    time as string,
  );
  await page.getByLabel("as it stood at").fill(later);
  await page.getByRole("button", { name: "Go", exact: true }).click();
  await expect(page).toHaveURL(/new%40\d{4}-/);
  await expect(page.getByRole("cell", { name: "plain" })).toBeVisible();

  await page.getByRole("searchbox").fill("DEEP");
  await page.getByRole("link", { name: "shop.`v1.2`.deep" }).click();
  await expect(page.getByText("This namespace is empty")).toBeVisible();
});

test("previews every digit, shows markup as text, and charts the versions", async ({ page }) => {
  await page.goto(tableUrl("shop.payments", { tab: "rows" }));
  const filter = page.getByLabel("Row filter");
  await filter.fill("nothing = 1");
  await filter.press("Enter");
  await expect(page.getByRole("alert")).toContainText("nothing");
  await filter.fill("id > 9007199254740992");
  await filter.press("Enter");
  await expect(page.getByRole("cell")).toHaveText([
    "9007199254740993",
    "12345678901234567890.10",
    MARKUP,
    "null",
  ]);

  await page.getByRole("navigation", { name: "Table", exact: true }).getByText("History").click();
  const chart = page.getByRole("slider", { name: "Rows over time" });
  await expect(chart).toHaveAttribute("aria-valuetext", /^2 on /);
  await chart.press("ArrowLeft");
  await expect(chart).toHaveAttribute("aria-valuetext", /^0 on /);
  await chart.hover({ position: { x: 280, y: 50 } });
  await expect(chart).toHaveAttribute("aria-valuenow", "2");
  await expect(page.getByRole("list", { name: "Versions" }).getByRole("listitem")).toHaveText([
    /Rows: 2/,
    /Rows: 0/,
  ]);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Snapshots" }).click();
  await page.getByText("current", { exact: true }).click();
  await expect(page.getByText("added-records")).toBeVisible();
});

test("shows a view's SQL, and snippets that follow the branch or pin its commit", async ({
  page,
  lake,
}) => {
  await page.goto(tableUrl("shop.noted"));
  await expect(page.getByRole("region", { name: "SQL for spark" })).toHaveText(VIEW_SQL);

  await page.getByRole("treeitem", { name: "payments" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("payments");
  await page.getByRole("link", { name: "Connect" }).click();
  const command = await page.getByRole("region", { name: "Spark: Shell" }).innerText();
  const words = execFileSync("sh", ["-c", command.replace("spark-sql", "printf '%s\\n'")]);
  expect(words.toString().split("\n")).toEqual(
    expect.arrayContaining([
      `spark.sql.catalog.lake.uri=${lake.url}/iceberg`,
      `spark.sql.catalog.lake.warehouse=${BRANCH}`,
    ]),
  );
  await page.getByRole("button", { name: "PyIceberg", exact: true }).click();
  await page.getByRole("button", { name: "Pin this commit" }).click();
  const { id } = await lake.send("GET", `/api/v1/commit?rev=${encodeURIComponent(BRANCH)}`);
  await expect(page.getByRole("region", { name: "PyIceberg: Python" })).toContainText(
    `warehouse="${id}"`,
  );
});

test("an empty catalog says how to load a table, and an unknown revision says so", async ({
  page,
  lake,
}) => {
  const { items } = await lake.send("GET", "/api/v1/log?rev=main");
  await page.goto(`/browse?rev=${items.at(-1).id}`);
  await expect(page.getByRole("region", { name: "commands that load a table" })).toContainText(
    `MORAINE_URL=${lake.url}`,
  );

  await page.goto("/browse?rev=no/such");
  await expect(page.getByRole("alert")).toContainText("no/such");
  await page.getByRole("link", { name: "Browse main" }).click();
  await expect(page.getByRole("treeitem", { name: "sales" })).toBeVisible();
});

test("quotes names and revisions for each engine, and leaves a place for the token", () => {
  const target = {
    server: "https://lake.test",
    revision: `é'"`,
    needsToken: true,
    path: ["eu", "a`b", `c"d`],
    isView: false,
    isOnS3: true,
  };
  const [spark, python, trino, flink, cli] = ENGINES.map(({ snippets }) =>
    snippets(target)
      .map(({ code }) => code)
      .join("\n"),
  );
  expect(spark).toContain('lake.`eu`.`a``b`.`c"d`');
  expect(python).toContain('load_table(("eu", "a`b", "c\\"d"))');
  expect(trino).toContain(`warehouse=\\u00e9'"\n`);
  expect(trino).toContain('lake."eu.a`b"."c""d"');
  expect(flink).toContain(`'warehouse' = 'é''"'`);
  expect(flink).toContain("'base-namespace' = 'eu'");
  expect(cli).toContain(`--ref='é'\\''"' 'eu.\`a\`\`b\`.c"d'`);
  for (const code of [spark, python, trino, flink, cli]) expect(code).toContain("YOUR_TOKEN");
});

test("a chart centres a lone version, and breaks its line at an unknown total", () => {
  const chart = (...totals: (number | undefined)[]) =>
    plot(
      totals.map((rows, day) => ({
        rows,
        commit: {
          id: "",
          parents: [],
          author: "",
          message: "",
          properties: {},
          time: new Date(day * 86_400_000).toISOString(),
        },
      })),
      { key: "rows", title: "Rows", format: String, step: 10 },
    );
  expect(chart(0).points).toEqual([{ x: (FRAME.left + FRAME.right) / 2, y: FRAME.bottom }]);
  expect(chart(4, undefined, 2).line).toBe("M58.0 10.0h0H174.0M290.0 68.0h0");
  expect(chart(undefined).line).toBe("");
  expect(chart(1, 5100).levels.map(({ label }) => label)).toEqual(["0", "3K", "6K"]);
});
