import { execFile, spawn, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

const ROOT = resolve(import.meta.dirname, "../../..");
const SERVER_JAR =
  process.env.MORAINE_TEST_SERVER_JAR ??
  join(ROOT, "catalog-api/server/target/quarkus-app/quarkus-run.jar");
const JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];
// Maven's run passes options that add a class-data archive, one on each line.
const SERVER_JVM = process.env.MORAINE_TEST_SERVER_JVM?.split("\n") ?? JVM;
const CLI_JVM = process.env.MORAINE_TEST_CLI_JVM?.split("\n") ?? JVM;
const CLI = process.env.MORAINE_TEST_CLI
  ? [process.env.MORAINE_TEST_CLI]
  : ["java", ...CLI_JVM, "-cp", join(ROOT, "cli/target/moraine-cli.jar"), "io.moraine.cli.Main"];

/** The packaged server on a free port of loopback, and ways to fill it. */
export class Server {
  private constructor(
    readonly url: string,
    readonly token: string | undefined,
    private readonly folder: string,
    private readonly child: ChildProcess,
  ) {}

  /** With `token`, the server asks for tokens, and `this.token` is the administrator's. */
  static async start(auth: "none" | "token" = "none"): Promise<Server> {
    const folder = mkdtempSync(join(tmpdir(), "moraine-ui-"));
    const token = auth === "token" ? `test-${randomUUID()}` : undefined;
    const bundle = process.env.MORAINE_TEST_UI_DIR
      ? [`-Dmoraine.ui.dir=${process.env.MORAINE_TEST_UI_DIR}`]
      : [];
    const child = spawn(
      "java",
      [
        ...SERVER_JVM,
        ...bundle,
        "-jar",
        SERVER_JAR,
        "serve",
        "--data",
        join(folder, "data"),
        "--port",
        "0",
        "--auth",
        auth,
      ],
      {
        env: { ...process.env, AWS_EC2_METADATA_DISABLED: "true", MORAINE_ADMIN_TOKEN: token },
        stdio: ["ignore", "pipe", "inherit"],
      },
    );
    process.once("exit", () => child.kill("SIGKILL"));
    const url = await new Promise<string>((found, failed) => {
      let output = "";
      child.stdout.on("data", (chunk) => {
        output += chunk;
        const ready = /listening on (\S+)\n/.exec(output);
        if (ready) found(ready[1]);
      });
      child.once("exit", () => failed(new Error(`The server ended: ${output}`)));
    });
    return new Server(url, token, folder, child);
  }

  /** A request to any route, such as `/api/v1/refs`. It throws unless that succeeds. */
  async send(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const response = await fetch(this.url + path, {
      method,
      body: body === undefined ? undefined : JSON.stringify(body),
      headers: { ...(this.token && { Authorization: `Bearer ${this.token}` }), ...headers },
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  /** The path of a branch's Iceberg routes. */
  iceberg(branch: string) {
    return `/iceberg/v1/${encodeURIComponent(branch).replaceAll("%", "~")}`;
  }

  branch(name: string, from = "main") {
    return this.send("POST", "/api/v1/refs", { name, type: "branch", from });
  }

  /** Each run starts a JVM, so prefer {@link send} where no rows are written. */
  async cli(...words: string[]) {
    const env = {
      ...process.env,
      MORAINE_URL: this.url,
      MORAINE_TOKEN: this.token,
      MORAINE_AUTHOR: "nightly-load",
      XDG_STATE_HOME: this.folder,
    };
    return (await promisify(execFile)(CLI[0], [...CLI.slice(1), ...words], { env })).stdout;
  }

  load(branch: string, table: string, csv: string, ...flags: string[]) {
    const file = join(this.folder, `${randomUUID()}.csv`);
    writeFileSync(file, csv);
    return this.cli("load", table, file, "--ref", branch, ...flags);
  }

  async stop() {
    const ended = once(this.child, "exit");
    this.child.kill("SIGKILL");
    await ended;
    rmSync(this.folder, { recursive: true, force: true });
  }
}
