// @ts-check
// A shared table. The server owns the match; this page shows it from the person's seat, and sends what they do.
import { download, element, fill } from "./cards.js";
import { drawFelt, drawReview, listHandsToReview, moveByArrowKeys, seasonInWords } from "./felt.js";
import { absences, botsSeats, nameField, resultOf, seatsToTake, statusOf } from "./friends-seats.js";
import { addressOf, Connection } from "./friends-server.js";
import { turnSignal } from "./friends-signal.js";
import { inWords, linkToRules } from "./house.js";
import { byId, click, mayDiscard, notice } from "./page.js";
import { ask } from "./server.js";
import { applySettings } from "./storage.js";

/** @import { Act, Felt, Table } from "./friends-server.js" */

const part = (/** @type {string} */ id) => /** @type {HTMLButtonElement} */ (byId(id));
const table = new URLSearchParams(location.search).get("table") ?? "";
const name = nameField();
const signalTurn = turnSignal(/** @type {HTMLInputElement} */ (byId("signal")));

/** @type {Table} */
let latest;
let isPlaying = false;

/** @type {Act} */
async function act(action, fields = {}) {
  if (action === "sit" && !name.reportValidity()) return false;
  return connection.act(action, { name: name.value, ...fields });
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
  const awaited = seats.filter((each) => each.name !== null && !(each.is_away || each.is_ready || each.has_stand_in));
  const isWaiting = felt.finished && !is_over && seat !== null && seats[seat].is_ready;
  const remarks = [
    problem,
    is_abandoned && "The host has closed this table.",
    isWaiting && `Waiting for ${awaited.map((each) => each.name).join(", ")}.`,
  ];
  return remarks.filter(Boolean).map((remark) => element("p", {}, remark));
}

/**
 * Each control keeps its place, and is disabled while it does not apply.
 * @param {Felt} felt
 */
function drawControls(felt) {
  const { seat, seats, is_over, is_abandoned, finished_hands, rematch } = latest;
  const own = seat === null ? null : seats[seat];
  part("controls").hidden = !own;
  part("next").disabled = !felt.finished || is_over || Boolean(own?.is_ready);
  part("stand-in").disabled = is_over;
  part("stand-in").setAttribute("aria-pressed", String(Boolean(own?.has_stand_in)));
  listHandsToReview(finished_hands);
  part("save").disabled = !finished_hands;
  part("rematch").hidden = !is_over || is_abandoned || !(own || rematch);
  part("same-partners").disabled = part("new-partners").disabled = rematch !== null || !own;
  part("join-rematch").hidden = !rematch;
  if (rematch) part("join-rematch").setAttribute("href", addressOf(rematch));
  part("watching").hidden = Boolean(own) || is_over;
  fill(part("bots-seats"), botsSeats(latest, act));
}

/** @param {Felt} felt */
function drawMatch(felt) {
  const { seat, own, seats } = latest;
  const around = [0, 1, 2, 3].map((step) => ((seat ?? 0) + step) % 4);
  const names = around.map((each) => (each === seat ? "You" : latest.names[each]));
  const notes = around.map((each) => {
    const status = statusOf(latest, each);
    return status && element("span", { class: seats[each].name === null ? "level" : "status" }, ` · ${status}`);
  });
  const shown = felt.tricks.flatMap((trick) => trick.seats).length;
  const state = { ...turned(felt, seat ?? 0), hand: null, legal: [], ...own };
  drawFelt(state, shown, play, { names, notes, remarks: remarksOn(felt), rules: latest.rules });
  drawControls(felt);
  part("about").textContent = `${seasonInWords(latest.season)} ${inWords(felt.house)}`;
  const hasAName = !part("watching").hidden && seats.some((each) => each.name === null);
  part("naming").hidden = !hasAName;
  if (part("naming").parentElement !== part("watching")) part("bots-seats").before(part("naming"));
}

function drawSeating() {
  const { seats, may_start, is_over, bot } = latest;
  const words = [
    "North and South play against East and West. The first dealer is drawn by lot.",
    seats.some((seat) => seat.name === null) && `Any seat left free gets a bot (${bot}).`,
    !may_start && "The table's maker will start the match.",
  ];
  fill(part("seats"), is_over ? [] : seatsToTake(latest, act));
  part("seating-words").textContent = is_over ? "This table is closed." : words.filter(Boolean).join(" ");
  part("start").disabled = !may_start || is_over;
}

const isOwnTurn = (/** @type {Table | undefined} */ shown) => Boolean(shown?.own?.legal.length);

/** @param {Table} shown */
function draw(shown) {
  const isNewTurn = isOwnTurn(shown) && !(isOwnTurn(latest) && latest.cards_played === shown.cards_played);
  if (isNewTurn && !shown.seats[shown.seat ?? 0].has_stand_in) signalTurn();
  document.title = `${isOwnTurn(shown) ? "Your turn" : "Shared table"} · Havilering`;
  latest = shown;
  part("seating").hidden = shown.felt !== null;
  part("match").hidden = shown.felt === null;
  if (shown.felt) drawMatch(shown.felt);
  else drawSeating();
  fill(part("absences"), absences(shown, act));
  const results = [...shown.earlier, ...(shown.is_over && !shown.is_abandoned ? [shown] : [])];
  part("evening").hidden = results.length === 0;
  fill(
    part("results"),
    results.map((result) => element("li", {}, resultOf(result))),
  );
  part("secret-hash").textContent = shown.secret_hash;
  part("secret").textContent = shown.secret ?? "shown when the match is over";
  part("close").hidden = shown.is_over || !(shown.is_host || (shown.runs_it && !shown.hands));
  linkToRules(shown.rules);
}

function start() {
  const empty = latest.seats.filter((seat) => seat.name === null).length;
  const away = latest.seats.flatMap((seat) => (seat.is_away ? `${seat.name} is away.` : []));
  const doubts = [...(empty ? [`Bots will take ${empty} empty seat${empty > 1 ? "s" : ""}.`] : []), ...away];
  if (doubts.length === 0 || mayDiscard(`${doubts.join(" ")} Start the match?`)) act("start");
}

/** @param {string} partners */
async function rematch(partners) {
  if ((await act("rematch", { partners })) && latest.rematch) location.assign(addressOf(latest.rematch));
}

async function review() {
  const answer = await ask("friends-review", { table, hand: part("hand").value });
  if (answer) drawReview(answer);
}

async function save() {
  const record = await ask("friends-record", { table });
  if (!record) return;
  download(`havilering-match-${table}.json`, `${JSON.stringify(record)}\n`);
  notice("Saved: the finished hands of this match.");
}

/** @type {Connection<Table>} */
const connection = new Connection(table || "none", draw, part("connection"));
applySettings();
moveByArrowKeys();
click("start", start);
click("next", () => act("next", { hands: latest.hands }));
click("stand-in", () =>
  act(latest.seats[latest.seat ?? 0].has_stand_in ? "take-over" : "stand-in", { seat: latest.seat }),
);
click("same-partners", () => rematch("same"));
click("new-partners", () => rematch("new"));
click("close", () => mayDiscard("Close this table for everyone? Its finished hands are kept.") && act("close"));
click("review", review);
click("save", save);
