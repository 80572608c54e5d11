// @ts-check
// The people at a shared table: their names, and the panel in which they take seats and cover for one another.
import { element } from "./cards.js";
import { byId, capital } from "./page.js";
import { Place } from "./places.js";

/** @import { Summary, Table } from "./friends-server.js" */

const COMPASS = ["North", "East", "South", "West"];
const place = new Place("localStorage", "havilering.name", "havilering.name/1");

/** The field for the person's name, which is remembered for the next table. */
export function nameField() {
  const field = /** @type {HTMLInputElement} */ (byId("name"));
  field.value ||= place.load()?.name ?? "";
  field.addEventListener("input", () => place.save({ name: field.value }, false));
  return field;
}

/** @param {Summary} table */
export const namesAt = (table) => table.seats.map(({ name }, seat) => name ?? `Bot ${COMPASS[seat]}`);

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

/** @typedef {(action: string, fields?: object) => void} Act */

/**
 * With North at the top.
 * @param {Table} table
 * @param {Act} act
 */
export function seatsToTake(table, act) {
  return table.seats.map(({ name }, seat) => {
    const isOwn = seat === table.seat;
    return element(
      "div",
      { class: `seat seat-${(seat + 2) % 4}` },
      element("div", { class: `name${isOwn ? " turn" : ""}` }, `${COMPASS[seat]}: ${name ?? "free"}`),
      element(
        "div",
        {},
        name === null && element("button", { onclick: () => act("sit", { seat }) }, `Sit ${COMPASS[seat]}`),
        isOwn && element("button", { onclick: () => act("leave") }, "Stand up"),
      ),
    );
  });
}

/**
 * What can be done about those who are disconnected.
 * @param {Table} table
 * @param {Act} act
 */
export function absences(table, act) {
  const button = (/** @type {string} */ text, /** @type {string} */ action, /** @type {object} */ fields) =>
    element("button", { onclick: () => act(action, fields) }, text);
  const isInPlay = table.hands > 0 && !table.is_over;
  const absent = table.seats.map(({ name, is_away, has_stand_in }, seat) => {
    const mayCover = isInPlay && !has_stand_in && (table.seat !== null || table.is_host);
    const choices = [
      mayCover && button(`Let a bot play for ${name}`, "stand-in", { seat }),
      table.seat === null && button(`I am ${name}`, "claim", { seat }),
    ];
    return is_away && choices.some(Boolean) && element("div", { class: "bar" }, `${name} is disconnected.`, choices);
  });
  const claims = table.claims.map(({ seat, code }) => {
    const { name } = table.seats[seat];
    if (!table.is_host) return element("p", { id: "claim" }, `Ask the host for ${name}'s seat. Your code is ${code}.`);
    const words = `Someone asks for ${name}'s seat. Check that ${name} has the code ${code}.`;
    return element("div", { class: "bar" }, words, button("Give the seat back", "give-back", { code }));
  });
  return [...absent, ...claims].filter(Boolean);
}
