// @ts-check
// What the server says of shared tables, and the one socket by which a page keeps up with them.
import { capital, notice } from "./page.js";
import { post } from "./server.js";

/**
 * @typedef {{name: string | null, is_away: boolean, is_idle: boolean, has_stand_in: boolean, is_ready: boolean}} Seat
 * @typedef {{table: string, date: string, seats: Seat[], names: string[], scores: number[], seat: number | null,
 *   bot: string, hands: number, is_over: boolean, is_abandoned: boolean}} Summary
 * @typedef {{seats: number[], winner?: number, scores?: number[]}} Trick
 * @typedef {{dealer: number, turn: number | null, tricks: Trick[], finished: boolean, before: number[],
 *   earlier: number[][], winner: number | null, target: number, house: string}} Felt
 * @typedef {{table: string, name: string, code: string}} SeatRequest
 * @typedef {Summary & {season: string, rules: object, secret_hash: string, secret: string | null, cards_played: number,
 *   finished_hands: number, earlier: {names: string[], scores: number[]}[], rematch: string | null,
 *   problem: string | null, felt: Felt | null, own: {hand: string[], legal: string[]} | null, is_host: boolean,
 *   runs_it: boolean, may_start: boolean, own_request: {seat: number, code: string, is_refused: boolean} | null,
 *   requests: SeatRequest[]}} Table
 * @typedef {(action: string, fields?: object) => Promise<boolean>} Act
 */

const RETRY_MILLISECONDS = 1000;
const REFUSED_RETRY_MILLISECONDS = 10000;
const ACK_MILLISECONDS = 5000;
const SILENCE_MILLISECONDS = 40000; // The server speaks at least every 15 seconds.
const POLICY_VIOLATION = 1008;
const LOST = "The connection is lost. Trying again…";
const BLOCKED =
  "The site answers, but its WebSocket is blocked. The host's proxy must pass on the Upgrade header. Trying again…";

export const addressOf = (/** @type {string} */ table) => `/friends/table?${new URLSearchParams({ table })}`;

/** @template Shown */
export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<string, {text: string, resolve: (isDone: boolean) => void}>} */
  #unacknowledged = new Map();
  #page = Math.random().toString(36).slice(2);
  #sent = 0;
  #failures = 0;
  #shown = "";
  #hasShownAnError = false;
  /** @type {number | undefined} */
  #timer;

  /**
   * @param {string} table is empty for the list of tables
   * @param {(shown: Shown) => void} onchange
   * @param {HTMLElement} status says what is wrong with the connection
   */
  constructor(table, onchange, status) {
    this.table = table;
    this.onchange = onchange;
    this.status = status;
    // A phone that wakes may hold a socket that is dead. An action that gets no ack shows that.
    document.addEventListener("visibilitychange", () => document.hidden || this.act("look"));
    addEventListener("online", () => this.#open());
    addEventListener("pagehide", () => this.#close());
    addEventListener("pageshow", (event) => event.persisted && this.#open());
    this.#open();
  }

  /**
   * Resolves to whether the action was done. It is sent until the server acknowledges it, and counts once.
   * @type {Act}
   */
  act = (action, fields = {}) =>
    new Promise((resolve) => {
      this.#sent += 1;
      const id = `${this.#page}:${this.#sent}`;
      const text = JSON.stringify({ id, action, ...fields });
      this.#unacknowledged.set(id, { text, resolve });
      if (this.#socket?.readyState !== WebSocket.OPEN) return;
      this.#socket.send(text);
      if (this.#unacknowledged.size === 1) this.#reopenIn(ACK_MILLISECONDS);
    });

  /** @param {number} milliseconds */
  #reopenIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#open(), milliseconds);
  }

  #close() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
  }

  #open() {
    if (this.#socket?.readyState === WebSocket.CONNECTING) this.status.textContent = LOST;
    this.#close();
    const query = new URLSearchParams({ table: this.table });
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/friends-socket?${query}`);
    socket.onopen = () => {
      for (const { text } of this.#unacknowledged.values()) socket.send(text);
    };
    socket.onmessage = ({ data }) => this.#take(JSON.parse(data));
    socket.onclose = (event) => this.#explain(event);
    this.#socket = socket;
    this.#reopenIn(2 * ACK_MILLISECONDS);
  }

  /** @param {{acks: {id: string, error: string | null}[]}} message */
  #take({ acks, ...shown }) {
    this.#failures = 0;
    this.status.textContent = "";
    // It is drawn only when it changes, so that nothing is taken from under a finger.
    if (JSON.stringify(shown) !== this.#shown) {
      this.#shown = JSON.stringify(shown);
      if (this.#hasShownAnError) notice("");
      this.#hasShownAnError = false;
      this.onchange(/** @type {Shown} */ (shown));
    }
    for (const { id, error } of acks) {
      if (error) notice(capital(error), true);
      this.#hasShownAnError ||= error !== null;
      this.#unacknowledged.get(id)?.resolve(error === null);
      this.#unacknowledged.delete(id);
    }
    this.#reopenIn(this.#unacknowledged.size ? ACK_MILLISECONDS : SILENCE_MILLISECONDS);
  }

  /**
   * A browser does not say why a handshake failed, so we ask the site by plain HTTP.
   * @param {CloseEvent} event
   */
  async #explain({ code, reason }) {
    this.#failures += 1;
    this.#reopenIn(code === POLICY_VIOLATION ? REFUSED_RETRY_MILLISECONDS : RETRY_MILLISECONDS);
    const response = await post("status", {}, AbortSignal.timeout(ACK_MILLISECONDS)).catch(() => null);
    const refusal = response?.status === 401 ? (await response.json()).error : reason && `${capital(reason)}.`;
    if (this.#failures) this.status.textContent = refusal || (response?.ok && this.#failures > 2 ? BLOCKED : LOST);
  }
}
