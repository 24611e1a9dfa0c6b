import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { Server } from "./server";

export { expect };

export const ORDERS =
  "id,customer,amount\n1,Aurora Bakery,120.50\n2,Birch & Sons,75.00\n3,Cedar Supply,19.99\n";

/**
 * `lake` is one server for all specs. Its main has `sales.orders` with {@link ORDERS}, and stays so:
 * a spec works on branches of its own. A test fails on an uncaught error, a breach of the
 * Content-Security-Policy, or a request to another origin.
 */
export const test = base.extend<object, { lake: Server }>({
  lake: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the fixtures that are needed off this pattern.
    async ({}, use) => {
      const server = await Server.start();
      await server.load("main", "sales.orders", ORDERS);
      await use(server);
      await server.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ lake }, use) => use(lake.url),
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (/Content.Security.Policy|Trusted ?(HTML|Type|Script)/i.test(message.text()))
        faults.push(message.text());
    });
    await page.route(
      (url) => url.hostname !== "127.0.0.1",
      (route) => {
        faults.push(`A request left for ${route.request().url()}`);
        return route.abort();
      },
    );
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** Scans the page as it is now, in both themes. */
export async function expectAccessible(page: Page) {
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const scan = new AxeBuilder({ page }).setLegacyMode();
    const { violations } = await (
      colorScheme === "dark" ? scan.withRules(["color-contrast"]) : scan
    ).analyze();
    expect(
      violations.map(
        ({ id, nodes }) => `${colorScheme} ${id}: ${nodes.map((node) => node.html).join(" ")}`,
      ),
    ).toEqual([]);
  }
}
