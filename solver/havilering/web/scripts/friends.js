// @ts-check
// The list of shared tables, and the form that makes one.
import { element, fill } from "./cards.js";
import { nameField, requestsForSeats, resultOf } from "./friends-seats.js";
import { addressOf, Connection } from "./friends-server.js";
import { byId, click, copy, today } from "./page.js";
import { ask } from "./server.js";

/** @import { SeatRequest, Summary } from "./friends-server.js" */
/**
 * @typedef {{tables: Summary[], requests: SeatRequest[],
 *   invitation: {link: string, qr_code: string, others: string[]} | null}} Listing
 */

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (byId(id));

/** @param {Summary} table */
function stageOf({ hands, is_over, is_abandoned, seats, date, scores }) {
  if (is_over) return is_abandoned ? `Closed at ${scores.join(" to ")}, ${date}` : date;
  return hands ? `Hand ${hands}` : `${seats.filter(({ name }) => name === null).length} of 4 seats free`;
}

/** @param {Summary} table */
function whoOf(table) {
  const { names, seats, hands, is_over, is_abandoned } = table;
  if (is_over && !is_abandoned) return resultOf(table);
  if (hands) return `${names[0]} and ${names[2]} against ${names[1]} and ${names[3]}`;
  return seats.flatMap(({ name }) => name ?? []).join(", ") || "Nobody yet";
}

/** @param {Summary} table */
function row(table) {
  const hasRoom = table.seats.some(({ name }) => name === null);
  const verb = table.is_over ? "See" : table.seat !== null ? "Return" : hasRoom ? "Join" : "Watch";
  const stage = element("span", { class: "quiet" }, ` ${stageOf(table)}`);
  return element(
    "li",
    { class: "bar spread" },
    element("span", {}, element("strong", {}, whoOf(table)), stage),
    element("a", { class: "button", href: addressOf(table.table) }, verb),
  );
}

/**
 * Cards change the listing many times a minute. What looks the same is left in place, so that no click is lost.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 */
function refill(parent, children) {
  if (children.map((child) => child.outerHTML).join("") !== parent.innerHTML) fill(parent, children);
}

/** @param {Listing} listing */
function draw({ tables, invitation, requests }) {
  refill(part("tables"), tables.length ? tables.map(row) : [element("li", {}, "There is no table yet.")]);
  refill(part("absences"), requestsForSeats(requests, connection.act));
  if (!invitation || !part("invitation").hidden) return;
  part("invitation").hidden = false;
  fill(part("qr-code"), element("img", { src: invitation.qr_code, alt: "The invitation as a QR code" }));
  part("link").textContent = invitation.link;
  fill(
    part("other-links"),
    invitation.others.map((link) => element("li", {}, element("code", {}, link))),
  );
}

/** @type {Connection<Listing>} */
const connection = new Connection("", draw, part("connection"));
const form = /** @type {HTMLFormElement} */ (part("options"));
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const made = await ask("friends", { today: today(), ...Object.fromEntries(new FormData(form)) });
  if (made) location.assign(addressOf(made.table));
});
click("copy-link", () => copy(part("link"), part("link").textContent));
/** @type {HTMLSelectElement} */ (form.elements.namedItem("level")).value = "standard";
nameField();
