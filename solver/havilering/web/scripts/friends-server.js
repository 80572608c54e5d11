// @ts-check
// What the server says of shared tables, and how a page keeps up with one.
import { post } from "./server.js";

/**
 * @typedef {{name: string | null, is_away: boolean, has_stand_in: boolean, is_ready: boolean}} Seat
 * @typedef {{table: string, seats: Seat[], seat: number | null, bot: string, hands: number, is_over: boolean,
 *   is_abandoned: boolean}} Summary
 * @typedef {{seats: number[], winner?: number, scores?: number[]}} Trick
 * @typedef {{dealer: number, turn: number | null, tricks: Trick[], finished: boolean, before: number[],
 *   earlier: number[][], winner: number | null, target: number, house: string}} Felt
 * @typedef {Summary & {run: string, event: number, season: string, rules: object, secret_hash: string,
 *   secret: string | null, cards_played: number, finished_hands: number, problem: string | null, felt: Felt | null,
 *   own: {hand: string[], legal: string[]} | null, is_host: boolean, runs_it: boolean,
 *   claims: {seat: number, code: string}[]}} Table
 */

const HEARTBEAT_MILLISECONDS = 10000;
const RETRY_MILLISECONDS = 1000;
const NO_ANSWER = "The connection is lost. Trying again…";

/**
 * A question that the person did not ask, so it shows no notice.
 * @param {string} name
 * @param {object} question
 * @returns {Promise<{error?: string}>}
 */
export function askQuietly(name, question) {
  return post(name, question)
    .then((response) => response.json())
    .catch(() => ({ error: NO_ANSWER }));
}

export class Connection {
  /** @type {EventSource | null} */
  #stream = null;
  /** @type {Table | null} */
  #latest = null;
  /** @type {number | undefined} */
  #timer;

  /**
   * @param {string} table
   * @param {(table: Table) => void} ontable
   * @param {(problem: string) => void} onproblem is given an empty text once all is well
   */
  constructor(table, ontable, onproblem) {
    this.table = table;
    this.ontable = ontable;
    this.onproblem = onproblem;
    // A phone that wakes may hold a stream that is dead, and not know it.
    document.addEventListener("visibilitychange", () => document.hidden || this.#reopen());
    addEventListener("online", () => this.#reopen());
    addEventListener("pagehide", () => this.#stream?.close());
    this.#beat();
  }

  /**
   * An answer and the stream may overtake each other.
   * @param {Table} table
   */
  take(table) {
    if (table.run === this.#latest?.run && table.event <= this.#latest.event) return false;
    this.#latest = table;
    this.ontable(table);
    return true;
  }

  #reopen() {
    this.#stream?.close();
    this.#beat();
  }

  /** @param {number} milliseconds */
  #beatIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#beat(), milliseconds);
  }

  // It tells the server that we are here. News in its answer shows that the stream may have died in silence.
  async #beat() {
    this.#beatIn(HEARTBEAT_MILLISECONDS);
    const answer = await askQuietly("friends-table", { table: this.table, action: "look" });
    this.onproblem(answer.error ?? "");
    if (answer.error === NO_ANSWER) this.#beatIn(RETRY_MILLISECONDS);
    if (answer.error) return;
    const wasBehind = this.take(/** @type {Table} */ (answer));
    if (wasBehind || !this.#stream || this.#stream.readyState === EventSource.CLOSED) this.#listen();
  }

  #listen() {
    this.#stream?.close();
    const stream = new EventSource(`/api/friends-events?${new URLSearchParams({ table: this.table })}`);
    stream.onmessage = ({ data }) => this.take(JSON.parse(data));
    stream.onerror = () => {
      stream.close(); // a browser gives up by itself when a proxy answers for a server that is down
      this.#beatIn(RETRY_MILLISECONDS);
    };
    this.#stream = stream;
  }
}
