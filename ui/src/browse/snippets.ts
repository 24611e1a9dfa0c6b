import { dottedName } from "../format";
import { propertyValue, pythonString, shellWord, sqlQuoted } from "./quoting";

export const TOKEN_PLACEHOLDER = "YOUR_TOKEN";

const ICEBERG_VERSION = "1.12.0";
const SPARK_RUNTIME = "iceberg-spark-runtime-4.1_2.13";

interface Connection {
  server: string;
  revision: string;
  needsToken: boolean;
}

export interface Target extends Connection {
  path: string[];
  isView: boolean;
  isOnS3: boolean;
}

export interface Snippet {
  title: string;
  code: string;
}

function lines(...all: (string | false)[]): string {
  return all.filter((line) => line !== false).join("\n");
}

function settings({ server, revision, needsToken }: Connection): Record<string, string> {
  return {
    uri: `${server}/iceberg`,
    warehouse: revision,
    ...(needsToken && { token: TOKEN_PLACEHOLDER }),
  };
}

function select(parts: string[], quote: '"' | "`"): Snippet {
  const name = parts.map((part) => sqlQuoted(part, quote)).join(".");
  return { title: "Query", code: `SELECT * FROM lake.${name} LIMIT 10;` };
}

function spark(target: Target): Snippet[] {
  const packages = [SPARK_RUNTIME, ...(target.isOnS3 ? ["iceberg-aws-bundle"] : [])]
    .map((artifact) => `org.apache.iceberg:${artifact}:${ICEBERG_VERSION}`)
    .join(",");
  const confs = [
    "spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
    "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
    ...Object.entries({ type: "rest", ...settings(target), "cache-enabled": "false" }).map(
      ([key, value]) => `spark.sql.catalog.lake.${key}=${value}`,
    ),
    "spark.sql.defaultCatalog=lake",
  ];
  const command = [
    `spark-sql --packages ${packages}`,
    ...confs.map((conf) => `--conf ${shellWord(conf)}`),
  ];
  return [{ title: "Shell", code: command.join(" \\\n  ") }, select(target.path, "`")];
}

function pyIceberg(target: Target): Snippet[] {
  const tuple = (parts: string[]) =>
    `(${parts.map(pythonString).join(", ")}${parts.length === 1 ? "," : ""})`;
  const code = lines(
    "from pyiceberg.catalog import load_catalog",
    "",
    "catalog = load_catalog(",
    '    "lake",',
    ...Object.entries(settings(target)).map(([key, value]) => `    ${key}=${pythonString(value)},`),
    ")",
    target.isView && `print(catalog.list_views(${tuple(target.path.slice(0, -1))}))`,
    !target.isView && `table = catalog.load_table(${tuple(target.path)})`,
    !target.isView && "print(table.scan(limit=10).to_arrow())",
  );
  return [{ title: "Python", code }];
}

function trino({ server, revision, needsToken, path, isOnS3 }: Target): Snippet[] {
  const code = lines(
    "connector.name=iceberg",
    "iceberg.catalog.type=rest",
    `iceberg.rest-catalog.uri=${propertyValue(server)}/iceberg`,
    `iceberg.rest-catalog.warehouse=${propertyValue(revision)}`,
    "iceberg.rest-catalog.nested-namespace-enabled=true",
    "# Refuses remove_orphan_files, which would delete other branches' files:",
    "iceberg.remove-orphan-files.min-retention=36500d",
    needsToken && "iceberg.rest-catalog.security=OAUTH2",
    needsToken && `iceberg.rest-catalog.oauth2.token=${TOKEN_PLACEHOLDER}`,
    isOnS3
      ? "fs.s3.enabled=true\n# Your bucket's region:\ns3.region=us-east-1"
      : "# For a warehouse on a disk that Trino can see:\nfs.local.enabled=true\nlocal.location=/",
  );
  // Trino has one level of schemas, and spells a nested namespace with dots.
  const name = [path.slice(0, -1).join("."), ...path.slice(-1)];
  return [{ title: "etc/catalog/lake.properties", code }, select(name, '"')];
}

function flink(target: Target): Snippet[] {
  // A Flink database is one level of a namespace; those above it belong to the catalog.
  const above = target.path.slice(0, -2);
  const options = Object.entries({
    type: "iceberg",
    "catalog-type": "rest",
    ...settings(target),
    ...(above.length > 0 && { "base-namespace": above.join(".") }),
    "cache-enabled": "false",
  }).map(([key, value]) => `  '${key}' = ${sqlQuoted(value, "'")}`);
  const catalog = {
    title: "Flink SQL",
    code: `CREATE CATALOG lake WITH (\n${options.join(",\n")}\n);`,
  };
  return target.isView ? [catalog] : [catalog, select(target.path.slice(-2), "`")];
}

function cliCommand(
  { server, revision, needsToken }: Connection,
  command: string,
  operands: string,
) {
  return lines(
    `export MORAINE_URL=${shellWord(server)}`,
    needsToken && `export MORAINE_TOKEN=${TOKEN_PLACEHOLDER}`,
    `moraine ${command} --ref=${shellWord(revision)} ${operands}`,
  );
}

function cli(target: Target): Snippet[] {
  const name = dottedName(target.path);
  const operand = (name.startsWith("-") ? "-- " : "") + shellWord(name);
  return [
    { title: "Shell", code: cliCommand(target, target.isView ? "describe" : "cat -n 10", operand) },
  ];
}

export function firstLoad(connection: Connection): string {
  return lines(
    "printf 'id,city\\n1,Oslo\\n2,Lima\\n' > moraine-demo.csv",
    cliCommand(connection, "load", "demo.cities moraine-demo.csv"),
  );
}

export const ENGINES = [
  { id: "spark", label: "Spark", snippets: spark },
  { id: "pyiceberg", label: "PyIceberg", snippets: pyIceberg },
  { id: "trino", label: "Trino", snippets: trino },
  { id: "flink", label: "Flink", snippets: flink },
  { id: "cli", label: "CLI", snippets: cli },
] as const;
