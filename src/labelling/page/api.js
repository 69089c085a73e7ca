// The server's requests and answers, as in requests.rs.

/**
 * @typedef {{id: number, name: string, definition: string, seeds: string, built_in?: string[], labels: number}} Topic
 * @typedef {{topic: number, isTag: boolean, score: number | null, words: string[]}} Suggestion
 * @typedef {{id: number, text: string, original: string | null, day: string | null, topics: number[] | null,
 *   suggestions: Suggestion[] | null}} Card
 * @typedef {{total: number, cards: Card[], more: boolean, words: string[]}} Listing
 * @typedef {{value: number | null, low: number | null, high: number | null}} Interval
 * @typedef {{tagged: number, corrected: Interval | null}} Share
 * @typedef {{name: string, start: string | null, posts: number, shares: Share[]}} Group
 * @typedef {{labelled: number, tagged: number, precision: Interval, recall: Interval, f1: Interval}} TagAccuracy
 * @typedef {{overall: TagAccuracy, by_label: (TagAccuracy & {label: string})[]}} Accuracy
 * @typedef {{topics: string[], all: Group, groups: Group[], check: {labelled: number, accuracy: Accuracy | null} | null}} Shares
 * @typedef {{shares: Shares, topics: number[], labels: number, checkRefused: string | null}} Results
 * @typedef {"day" | "week" | "month"} Period
 *
 * @typedef {object} Status
 * @property {number} project
 * @property {string} folder
 * @property {number} version
 * @property {{files: string[], posts: number, period: Period | null, earlierPosts: number | null, isOutdated: boolean}} crawl
 * @property {Topic[]} topics The first is 无.
 * @property {number} labels
 * @property {number} skipped
 * @property {{size: number, usable: number, fewestUsable: number, toDo: number, outdated: number, canGrow: boolean}} check
 * @property {{version: number, isLearning: boolean, labels: number | null, failure: {detail: string} | null}} model
 * @property {string | null} fileTrouble
 * @property {string[]} putAside
 */

export const NO_TOPIC = 0;
const ASK_AGAIN_MS = 250;

export class Refusal extends Error {
  /**
   * @param {string} cause One of the server's, or "stopped" if it did not answer.
   * @param {string} detail
   */
  constructor(cause, detail = "") {
    super(detail);
    this.reason = cause;
  }

  /** @param {unknown} error */
  static of(error) {
    return error instanceof Refusal ? error : new Refusal("failed", String(error));
  }
}

/**
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Blob>}
 */
export async function askForBytes(request, signal) {
  const options = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(request) };
  let response, bytes;
  try {
    response = await fetch("api", { ...options, signal });
    bytes = await response.arrayBuffer();
  } catch {
    throw new Refusal("stopped");
  }
  if (response.ok) return new Blob([bytes]);
  // Another server has the port now.
  if (response.headers.get("content-type") !== "application/json") throw new Refusal("stopped");
  const { cause, detail } = JSON.parse(new TextDecoder().decode(bytes));
  throw new Refusal(cause, detail);
}

/**
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function ask(request, signal) {
  return JSON.parse(await (await askForBytes(request, signal)).text());
}

/**
 * For work that takes time.
 * @param {object} request
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function askUntilDone(request, signal) {
  for (;;) {
    const answer = await ask(request, signal);
    if (signal.aborted) throw new Refusal("stopped");
    if (answer !== null) return answer;
    await pause(ASK_AGAIN_MS);
  }
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
