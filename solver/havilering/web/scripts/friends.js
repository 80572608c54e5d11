// @ts-check
// The list of shared tables, and the form that makes one.
import { element, fill } from "./cards.js";
import { nameField, namesAt } from "./friends-seats.js";
import { askQuietly } from "./friends-server.js";
import { byId, click, copy } from "./page.js";
import { ask } from "./server.js";

/** @import { Summary } from "./friends-server.js" */
/** @typedef {{tables: Summary[], invitation: {link: string, qr_code: string} | null}} Listing */

const POLL_MILLISECONDS = 2000;
const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (byId(id));
const addressOf = (/** @type {string} */ table) => `/friends/table?${new URLSearchParams({ table })}`;

/** @param {Summary} table */
function stageOf({ hands, is_over, is_abandoned, seats }) {
  if (is_over) return is_abandoned ? "Closed" : "Finished";
  return hands ? `Hand ${hands}` : `${seats.filter(({ name }) => name === null).length} of 4 seats free`;
}

/** @param {Summary} table */
function row(table) {
  const names = namesAt(table);
  const people = table.seats.flatMap(({ name }) => name ?? []);
  const who = table.hands ? `${names[0]} and ${names[2]} against ${names[1]} and ${names[3]}` : people.join(", ");
  const verb = table.is_over ? "See" : table.seat !== null ? "Return" : table.hands ? "Watch" : "Join";
  return element(
    "li",
    { class: "bar spread" },
    element(
      "span",
      {},
      element("strong", {}, who || "Nobody yet"),
      element("span", { class: "quiet" }, ` ${stageOf(table)}`),
    ),
    element("a", { class: "button", href: addressOf(table.table) }, verb),
  );
}

/** @param {Listing} listing */
function draw({ tables, invitation }) {
  fill(part("tables"), tables.length ? tables.map(row) : element("li", {}, "There is no table yet."));
  part("invitation").hidden = !invitation;
  if (!invitation) return;
  fill(part("qr-code"), element("img", { src: invitation.qr_code, alt: "The invitation as a QR code" }));
  part("link").textContent = invitation.link;
}

let shown = "";

// It is drawn only when it changes, so that no link is taken from under a finger.
async function keepUp() {
  const answer = await askQuietly("friends", { action: "list" });
  part("connection").textContent = answer.error ?? "";
  if (!answer.error && JSON.stringify(answer) !== shown) {
    shown = JSON.stringify(answer);
    draw(/** @type {Listing} */ (answer));
  }
  setTimeout(keepUp, POLL_MILLISECONDS);
}

const form = /** @type {HTMLFormElement} */ (part("options"));
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const made = await ask("friends", { action: "make", ...Object.fromEntries(new FormData(form)) });
  if (made) location.assign(addressOf(made.table));
});
click("copy-link", () => copy(part("link"), part("link").textContent));
/** @type {HTMLSelectElement} */ (form.elements.namedItem("level")).value = "standard";
nameField();
keepUp();
