import { SUITS, cardChip, cardFace, cardText, download, element, fill, keepFocus, suitSymbol } from "./cards.js";
import { byId, click } from "./page.js";
import { Place } from "./places.js";
import { ask, isPending } from "./server.js";
import { drawSheet } from "./sheet.js";
import { applySettings } from "./storage.js";

const DEALER = 3;
const place = new Place("localStorage", "havilering.puzzles", "havilering.puzzles/1");
let state = null;
let picked = [];
let sheetIsDrawn = Promise.resolve();
const steps = () => state.played.map((trick) => trick.cards);

// Each puzzle keeps its own tricks, so that trying another loses nothing.
function remember() {
  const attempts = { ...place.load()?.attempts, [state.number]: steps() };
  if (!state.played.length) delete attempts[state.number];
  place.save({ latest: state.number, attempts }, state.played.length > 0);
}

async function advance(number, played, question = "state") {
  const answer = await ask("puzzle", { number, steps: played, ask: question });
  if (!answer && isPending("puzzle")) return;
  picked = [];
  if (answer && answer.number !== state?.number) {
    sheetIsDrawn = ask("puzzle-sheet", { number }).then((sheet) => sheet && drawSheet(answer.number, sheet));
  }
  state = answer ?? state;
  if (answer) history.replaceState(null, "", `?number=${state.number}`);
  if (state) draw();
}

async function changeTo(played) {
  await advance(state.number, played);
  remember();
}

async function open(number) {
  await advance(number, place.load()?.attempts?.[Number(number)] ?? []);
  if (state) remember();
}

async function pick(card, trick) {
  if (picked.length === 4) return;
  picked = picked.includes(card) ? picked.filter((other) => other !== card) : [...picked.filter((other) => trick.includes(other)), card];
  draw();
  if (picked.length === 4) await changeTo([...steps(), picked]);
}

function status() {
  if (state.game) return `Solved: a legal game with a total of ${state.game.total}.`;
  if (state.possible === false) return "It cannot be finished from here. Undo a trick or more.";
  if (state.hint) return `Try ${state.hint.map(cardText).join(", then ")}.`;
  return state.possible ? "Yes, it can still be finished." : `Pick the cards of a trick in playing order. Seat ${state.leader} leads.`;
}

function seatBox(seat) {
  const order = (seat - state.leader + 4) % 4;
  const voids = state.voids[seat];
  return element("div", {},
    element("div", { class: `name${state.left.length && order === picked.length ? " turn" : ""}` }, `Seat ${seat}`),
    picked[order] ? cardFace(picked[order]) : element("span", { class: "card empty" }),
    element("div", { class: "voids", "data-seat": seat },
      element("div", {}, [order === 0 && state.left.length && "leads", seat === DEALER && "dealer"].filter(Boolean).join(", ")),
      voids.length > 0 && element("span", { role: "img", "aria-label": `void in ${voids.map((suit) => SUITS[suit].name).join(", ")}` },
        `no ${voids.map(suitSymbol).join(" ")}`)));
}

function draw() {
  const hadFocus = document.activeElement !== document.body;
  const focused = document.activeElement.dataset.card;
  byId("title").textContent = `Puzzle ${state.number}`;
  byId("grade").textContent = `Graded ${state.grade}: of the 312 ways to play a first trick, the solver quickly finishes ${state.good_openings}.`;
  byId("number").value = state.number;
  fill(byId("seats"), [0, 1, 2, 3].map(seatBox));
  fill(byId("left"), state.left.map((trick) => element("div", { class: "row", role: "group" }, trick.map((card) =>
    cardFace(card, {
      onclick: (event) => event.detail > 1 || pick(card, trick),
      marks: ["playable", picked.includes(card) && "barred", state.hint?.includes(card) && "won"],
      "aria-pressed": String(picked.includes(card)),
    })))));
  fill(byId("played"), state.played.map((trick, index) => element("tr", {},
    element("td", {}, index + 1),
    element("td", {}, trick.cards.map((card, place) => cardChip(card, (trick.leader + place) % 4 === trick.winner))),
    element("td", {}, trick.leader), element("td", {}, trick.winner))));
  const last = state.played.at(-1);
  byId("why").textContent = last ? `Seat ${last.winner} won: ${last.why}.` : "Nothing is played yet.";
  byId("save").hidden = !state.game;
  byId("check").hidden = byId("hint").hidden = Boolean(state.game);
  byId("undo").disabled = byId("restart").disabled = !state.played.length && !picked.length;
  byId("status").textContent = status();
  const cardButton = (card) => byId("left").querySelector(`[data-card="${card}"]`);
  if (hadFocus) keepFocus(cardButton(focused), byId("left").querySelector("button"), byId("save"));
}

async function hint() {
  await advance(state.number, steps(), "hint");
  byId("left").querySelector(`[data-card="${state.hint?.[0]}"]`)?.focus({ preventScroll: true });
}

const mayRestart = () => !state.played.length || confirm("Clear the tricks that you have played?");

applySettings();
byId("choose").addEventListener("submit", (event) => {
  event.preventDefault();
  open(byId("number").value);
});
click("random", () => open(1 + Math.floor(Math.random() * 9999)));
click("print", () => sheetIsDrawn.then(() => print()));
click("restart", () => state && mayRestart() && changeTo([]));
click("undo", () => state && changeTo(picked.length ? steps() : steps().slice(0, -1)));
click("check", () => state && advance(state.number, steps(), "check"));
click("hint", () => state && hint());
click("save", () => download(`havilering-puzzle-${state.number}.json`, `${JSON.stringify(state.game)}\n`));
open(new URLSearchParams(location.search).get("number") ?? place.load()?.latest ?? 1);
