// The free puzzle: any legal way to play the tricks will do.
import { SUITS, cardChip, cardFace, cardText, download, element, fill, keepFocus, suitSymbol } from "./cards.js";
import { byId, click } from "./page.js";
import { PuzzlePage } from "./puzzle-page.js";
import { drawSheet } from "./sheet.js";

const DEALER = 3;
const page = new PuzzlePage("puzzle", show);
let state = null;
let picked = [];

function show(answer, isNew) {
  state = answer;
  picked = [];
  if (isNew) drawSheet(state.number, state.sheet);
  draw();
}

async function pick(card, trick) {
  if (picked.length === 4) return;
  picked = picked.includes(card) ? picked.filter((other) => other !== card) : [...picked.filter((other) => trick.includes(other)), card];
  draw();
  if (picked.length < 4) return;
  const cards = picked;
  if (!(await page.change((steps) => [...steps, cards]))) show({ ...state, hint: null }, false);
}

function undo() {
  if (picked.length > 0 && picked.length < 4) show({ ...state, hint: null }, false);
  else page.change((steps) => steps.slice(0, -1));
}

function status() {
  if (state.game) return `Solved: a legal game with a total of ${state.game.total}.`;
  if (state.possible === false) return "It cannot be finished from here. Undo a trick or more.";
  if (state.hint) return `Try ${state.hint.map(cardText).join(", then ")}. ${state.why}`;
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
  fill(byId("seats"), [0, 1, 2, 3].map(seatBox));
  fill(byId("left"), state.left.map((trick) => element("div", { class: "row", role: "group" }, trick.map((card) =>
    cardFace(card, {
      onclick: () => pick(card, trick),
      marks: ["playable", picked.includes(card) && "barred", state.hint?.includes(card) && "won"],
      "aria-pressed": String(picked.includes(card)),
    })))));
  fill(byId("played"), state.played.map((trick, index) => element("tr", {},
    element("td", {}, index + 1),
    element("td", {}, trick.cards.map((card, place) => cardChip(card, (trick.leader + place) % 4 === trick.winner))),
    element("td", {}, trick.leader), element("td", {}, trick.winner))));
  const last = state.played.at(-1);
  byId("why").textContent = last ? `Seat ${last.winner} won: ${last.why}.` : "Nothing is played yet.";
  byId("save").disabled = !state.game;
  byId("check").disabled = byId("hint").disabled = Boolean(state.game);
  byId("undo").disabled = byId("restart").disabled = !state.played.length && !picked.length;
  byId("status").textContent = status();
  const cardButton = (card) => byId("left").querySelector(`[data-card="${card}"]`);
  if (hadFocus) keepFocus(cardButton(focused), byId("left"));
}

click("print", () => state && print());
click("undo", undo);
click("save", () => download(`havilering-puzzle-${state.number}.json`, `${JSON.stringify(state.game)}\n`));
page.start();
