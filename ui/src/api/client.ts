import { isSafeNumber, parse } from "lossless-json";
import createClient from "openapi-fetch";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

/** A refusal by the server, or with status 0 no answer at all. */
export class ApiFailure extends Error {
  constructor(
    readonly status: number,
    readonly body: Schemas["ApiError"],
  ) {
    super(body.message);
  }
}

/** Where requests get their token, and who hears that it was refused. */
export interface Credentials {
  token(): Promise<string | undefined>;
  refused(reason: string): void;
}

let credentials: Credentials | undefined;

export function setCredentials(source: Credentials) {
  credentials = source;
}

/** Turns each number that a double would round into a string of its digits. */
function keepingDigits(json: string): string {
  return /[:,[]\s*-?[\d.]{16}/.test(json)
    ? JSON.stringify(
        parse(json, null, (digits) => (isSafeNumber(digits) ? Number(digits) : digits)),
      )
    : json;
}

async function send(request: Request): Promise<Response> {
  const token = await credentials?.token();
  if (token && !request.headers.has("Authorization"))
    request.headers.set("Authorization", `Bearer ${token}`);
  let response: Response;
  let text: string;
  try {
    response = await fetch(request);
    text = await response.text();
  } catch (error) {
    throw request.signal.aborted ? error : noAnswer(request, "The server did not answer");
  }
  if (!response.headers.get("Content-Type")?.includes("json")) {
    throw noAnswer(request, `The answer (HTTP ${response.status}) is not Moraine's`);
  }
  if (response.ok) return new Response(keepingDigits(text), { status: response.status });
  const body = JSON.parse(keepingDigits(text)) as Schemas["ApiError"];
  if (response.status === 401) credentials?.refused(body.message);
  throw new ApiFailure(response.status, body);
}

function noAnswer(request: Request, message: string): ApiFailure {
  const hint =
    request.method === "GET"
      ? "See that it is running, and try again."
      : "The request may have taken effect. Reload before you try again.";
  return new ApiFailure(0, { code: "NO_ANSWER", message, hint });
}

/** Without authentication the server takes this for the author of commits. */
export const api = createClient<paths>({ fetch: send, headers: { "X-Moraine-Author": "web-ui" } });

/** The body of a reply. Anything but a success has been thrown as an {@link ApiFailure}. */
export async function reply<T>(call: Promise<{ data?: T }>): Promise<T> {
  return (await call).data as T;
}
