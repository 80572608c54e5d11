// @ts-check
// The people at a shared table: their names, and the panel in which they take seats and cover for one another.
import { element } from "./cards.js";
import { byId, capital } from "./page.js";
import { Place } from "./places.js";

/** @import { Act, SeatRequest, Table } from "./friends-server.js" */

const COMPASS = ["North", "East", "South", "West"];
const place = new Place("localStorage", "havilering.name", "havilering.name/1");

/** The field for the person's name, which is remembered for the next table. */
export function nameField() {
  const field = /** @type {HTMLInputElement} */ (byId("name"));
  field.value ||= place.load()?.name ?? "";
  field.addEventListener("input", () => place.save({ name: field.value }, false));
  return field;
}

/**
 * The winners come first.
 * @param {{names: string[], scores: number[]}} match
 */
export function resultOf({ names, scores }) {
  const side = Number(scores[1] > scores[0]);
  const pair = (/** @type {number} */ seat) => `${names[seat]} and ${names[seat + 2]}`;
  return `${pair(side)} beat ${pair(1 - side)}, ${scores[side]} to ${scores[1 - side]}`;
}

/**
 * @param {Table} table
 * @param {number} seat
 */
export function statusOf({ seats, bot, is_over }, seat) {
  const { name, is_away, has_stand_in, is_ready } = seats[seat];
  if (name === null) return capital(bot);
  if (is_over) return "";
  if (has_stand_in) return "a bot stands in";
  return is_away ? "away" : is_ready ? "ready" : "";
}

/**
 * @param {Act} act
 * @param {string} text
 * @param {string} action
 * @param {object} fields
 */
const button = (act, text, action, fields) => element("button", { onclick: () => act(action, fields) }, text);

/**
 * With North at the top.
 * @param {Table} table
 * @param {Act} act
 */
export function seatsToTake(table, act) {
  return table.seats.map(({ name, is_away }, seat) => {
    const isOwn = seat === table.seat;
    const label = `${COMPASS[seat]}: ${name ?? "free"}${is_away ? " · away" : ""}`;
    return element(
      "div",
      { class: `seat seat-${(seat + 2) % 4}` },
      element("div", { class: `name${isOwn ? " turn" : ""}` }, label),
      element(
        "div",
        { class: "choice" },
        name === null && button(act, `Sit ${COMPASS[seat]}`, "sit", { seat }),
        isOwn && button(act, "Stand up", "free", { seat }),
        is_away && button(act, `Free ${COMPASS[seat]}`, "free", { seat }),
      ),
    );
  });
}

/**
 * For the host, on every page of the shared tables.
 * @param {SeatRequest[]} requests
 * @param {Act} act
 */
export const requestsForSeats = (requests, act) =>
  requests.map(({ table, name, code }) =>
    element(
      "div",
      { class: "bar" },
      `Someone asks for ${name}'s seat. Check that ${name} has the code ${code}.`,
      button(act, "Give the seat back", "give-back", { table, code }),
      button(act, "Refuse", "refuse", { table, code }),
    ),
  );

/** @param {Table} table */
function ownRequest({ own_request: request, names }) {
  if (!request) return null;
  const asking = `Ask the host for ${names[request.seat]}'s seat. Your code is ${request.code}.`;
  return element("p", { id: "claim" }, request.is_refused ? "The host has refused your request." : asking);
}

/**
 * What can be done about those who are disconnected or idle.
 * @param {Table} table
 * @param {Act} act
 */
export function absences(table, act) {
  const isInPlay = table.hands > 0 && !table.is_over;
  const absent = table.seats.map(({ name, is_away, is_idle, has_stand_in }, seat) => {
    const mayCover = isInPlay && !has_stand_in && (table.seat !== null || table.is_host) && seat !== table.seat;
    const choices = [
      mayCover && (is_away || is_idle) && button(act, `Let a bot play for ${name}`, "stand-in", { seat }),
      is_away && !table.is_over && table.seat === null && button(act, `I am ${name}`, "claim", { seat }),
    ];
    const words = `${name} ${is_away ? "is disconnected" : "has not moved for a minute"}.`;
    return choices.some(Boolean) && element("div", { class: "bar" }, words, choices);
  });
  return [...requestsForSeats(table.requests, act), ...absent, ownRequest(table)].filter(Boolean);
}

/**
 * @param {Table} table
 * @param {Act} act
 */
export const botsSeats = (table, act) =>
  table.seats.map(
    ({ name }, seat) => name === null && button(act, `Take ${table.names[seat]}'s seat`, "sit", { seat }),
  );
