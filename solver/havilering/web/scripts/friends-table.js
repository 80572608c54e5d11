// @ts-check
// A shared table. The server owns the match; this page shows it from the person's seat, and sends what they do.
import { download, element, fill, keepFocus } from "./cards.js";
import { drawFelt, drawReview, moveByArrowKeys, seasonInWords } from "./felt.js";
import { absences, nameField, namesAt, seatsToTake, statusOf } from "./friends-seats.js";
import { Connection } from "./friends-server.js";
import { inWords, linkToRules } from "./house.js";
import { byId, click, notice } from "./page.js";
import { ask } from "./server.js";
import { applySettings } from "./storage.js";

/** @import { Felt, Table } from "./friends-server.js" */

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (byId(id));
const table = new URLSearchParams(location.search).get("table") ?? "";
const name = nameField();
const handMenu = /** @type {HTMLSelectElement} */ (part("hand"));
/** @type {Table} */
let latest;
let isPlaying = false;

/**
 * @param {string} action
 * @param {object} [fields]
 */
async function act(action, fields = {}) {
  if (action === "sit" && !name.reportValidity()) return;
  const answer = await ask("friends-table", { table, action, name: name.value, ...fields }, action);
  if (answer) connection.take(answer);
}

/** @param {string} card */
async function play(card) {
  if (isPlaying) return;
  isPlaying = true;
  await act("play", { card, cards_played: latest.cards_played });
  isPlaying = false;
}

/**
 * The felt is drawn for seat 0, so the table is turned until the person sits there.
 * @param {Felt} felt
 * @param {number} own
 */
function turned(felt, own) {
  const seat = (/** @type {number} */ other) => (other + 4 - own) % 4;
  const sides = (/** @type {number[]} */ scores) => (own % 2 ? [scores[1], scores[0]] : scores);
  const tricks = felt.tricks.map((trick) => ({
    ...trick,
    seats: trick.seats.map(seat),
    ...(trick.scores && { winner: seat(trick.winner ?? 0), scores: sides(trick.scores) }),
  }));
  return {
    ...felt,
    tricks,
    dealer: seat(felt.dealer),
    turn: felt.turn === null ? null : seat(felt.turn),
    before: sides(felt.before),
    earlier: felt.earlier.map(sides),
    winner: felt.winner === null ? null : seat(felt.winner) % 2,
  };
}

/** @param {Felt} felt */
function remarksOn(felt) {
  const { seats, seat, is_over, is_abandoned, problem } = latest;
  const awaited = seats
    .filter((each) => each.name !== null && !each.is_away && !each.is_ready)
    .map((each) => each.name);
  const isWaiting = felt.finished && !is_over && seat !== null && seats[seat].is_ready;
  const remarks = [
    problem,
    is_abandoned && "The host has closed this table.",
    isWaiting && `Waiting for ${awaited.join(", ")}.`,
  ];
  return remarks.filter(Boolean).map((remark) => element("p", {}, remark));
}

/** @param {Felt} felt */
function drawMatch(felt) {
  const { seat, own, seats, is_over, finished_hands } = latest;
  const around = [0, 1, 2, 3].map((step) => ((seat ?? 0) + step) % 4);
  const names = around.map((each) => (each === seat ? "You" : namesAt(latest)[each]));
  const notes = around.map((each) => {
    const status = statusOf(latest, each);
    return status && element("span", { class: seats[each].name === null ? "level" : "status" }, ` · ${status}`);
  });
  const shown = felt.tricks.flatMap((trick) => trick.seats).length;
  drawFelt({ ...turned(felt, seat ?? 0), hand: null, legal: [], ...own }, shown, play, {
    names,
    notes,
    remarks: remarksOn(felt),
  });

  part("next").hidden = !felt.finished || is_over || seat === null || seats[seat].is_ready;
  part("reviewing").hidden = seat === null || !(felt.finished || is_over) || !finished_hands;
  part("again").hidden = !is_over;
  part("save").hidden = !finished_hands;
  if (handMenu.length !== finished_hands) {
    const hands = Array.from({ length: finished_hands }, (_, index) => index + 1);
    fill(
      handMenu,
      hands.map((hand) => element("option", { value: hand, selected: hand === finished_hands }, `Hand ${hand}`)),
    );
  }
  part("about").textContent =
    `Hand ${latest.hands}. ${seasonInWords(latest.season)} The first side to reach ${felt.target} wins. ${inWords(felt.house)}`;
  document.title = `${felt.turn !== null && felt.turn === seat ? "Your turn" : "Shared table"} · Havilering`;
  keepFocus(part("felt").querySelector(".playable"), part("next"));
}

function drawSeating() {
  const { seats, runs_it, is_over, bot } = latest;
  const isFull = seats.every((seat) => seat.name !== null);
  const words = [
    "North and South play against East and West.",
    !isFull && `Any seat left free gets a bot (${bot}).`,
    !runs_it && "The table's maker will start the match.",
  ];
  fill(part("seats"), is_over ? [] : seatsToTake(latest, act));
  part("seating-words").textContent = is_over ? "This table is closed." : words.filter(Boolean).join(" ");
  part("start").hidden = !runs_it || is_over;
}

/** @param {Table} shown */
function draw(shown) {
  if (shown.hands !== latest?.hands) fill(part("reviewed"));
  latest = shown;
  part("seating").hidden = shown.felt !== null;
  part("match").hidden = shown.felt === null;
  if (shown.felt) drawMatch(shown.felt);
  else drawSeating();
  const covering = absences(shown, act);
  fill(part("absences"), covering.length > 0 && element("div", { class: "panel" }, covering));
  (shown.felt ? part("side") : part("seating")).insertAdjacentElement(
    shown.felt ? "afterbegin" : "beforeend",
    part("absences"),
  );
  part("secret-hash").textContent = shown.secret_hash;
  part("secret").textContent = shown.secret ?? "shown when the match is over";
  part("close").hidden = shown.is_over || !(shown.is_host || (shown.runs_it && !shown.hands));
  linkToRules(shown.rules);
}

async function review() {
  const answer = await ask("friends-review", { table, hand: handMenu.value });
  if (answer) drawReview(answer);
}

async function save() {
  const record = await ask("friends-table", { table, action: "record" }, "record");
  if (!record) return;
  download(`havilering-match-${table}.json`, `${JSON.stringify(record)}\n`);
  notice("Saved: the finished hands of this match.");
}

const connection = new Connection(table, draw, (problem) => {
  part("connection").textContent = problem;
});
applySettings();
moveByArrowKeys();
click("start", () => act("start"));
click("next", () => act("next", { hands: latest.hands }));
click("close", () => confirm("Close this table for everyone? Its finished hands are kept.") && act("close"));
click("review", review);
click("save", save);
