// The server's /v1 routes. Paths are relative, so a proxy may serve the dashboard under a prefix.

const TOKEN = "gramline-token";
const PATIENCE_MILLIS = 20_000;

export class Refusal extends Error {
  /** @param {number} status @param {string} reason */
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

/** @param {unknown} failure @param {number} status */
export const isRefusal = (failure, status) => failure instanceof Refusal && failure.status === status;

/** @param {unknown} failure */
export const reasonOf = (failure) => (failure instanceof Error ? failure.message : String(failure));

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

/** The token lasts as long as the tab, and leaves it only in the Authorization header. @param {string} token */
export const keepToken = (token) => sessionStorage.setItem(TOKEN, token);

export const forgetToken = () => sessionStorage.removeItem(TOKEN);

/** @param {string} path @param {RequestInit} request @returns {Promise<any>} */
async function call(path, request) {
  const response = await fetch(`v1/${path}`, {
    ...request,
    headers: hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` } : {},
    cache: "no-store",
    signal: AbortSignal.timeout(PATIENCE_MILLIS),
  }).catch(() => {
    throw new Refusal(503, "the server does not answer");
  });
  if (!response.ok) {
    const { error } = await response.json().catch(() => ({ error: `the server answered ${response.status}` }));
    throw new Refusal(response.status, error);
  }
  return response.json();
}

/** @param {string} path @param {object} query */
const get = (path, query) => call(`${path}?${new URLSearchParams(Object.entries(query))}`, {});

/** @param {string} path @param {object} body */
const post = (path, body) => call(path, { method: "POST", body: JSON.stringify(body) });

/** @type {(page: object) => Promise<{models: ModelInfo[], nextPageToken: string, lagSamples?: Count}>} */
export const listModels = (page) => get("models", page);

/** @type {(model: string, contains: string, page: object) => Promise<{keys: ModelInfo[], nextPageToken: string}>} */
export const listKeys = (model, contains, page) => get("keys", { model, contains, ...page });

/** @type {(subject: Subject) => Promise<ModelInfo>} */
export const getModel = (subject) => get("model", subject);

/** @type {(subject: Subject) => Promise<ErrorHistory>} */
export const getHistory = (subject) => get("history", subject);

/** @type {(subject: Subject) => Promise<{versions: Version[]}>} */
export const listVersions = (subject) => get("versions", subject);

/** @type {(subject: Subject, pageSize: number) => Promise<{deadLetters: DeadLetter[]}>} */
export const newestDeadLetters = (subject, pageSize) => get("dead-letters", { ...subject, pageSize, newest: true });

/** @type {(subject: Subject, points: number, rows: Features[]) => Promise<Inspection>} */
export const inspect = (subject, points, rows) =>
  post("inspect", { ...subject, points, rows: rows.map((features) => ({ features })) });

/** @type {(subject: Subject, features: Features, output: number) => Promise<{explanations: Explanation[], version: Count}>} */
export const explain = (subject, features, output) => post("explain", { ...subject, output, rows: [{ features }] });
