// The rebuild puzzle: a grid of tricks by seats, of which some cells are given.
import { cardChip, cardFace, cardName, element, fill } from "./cards.js";
import { byId, click, notice, withCards } from "./page.js";
import { PuzzlePage } from "./puzzle-page.js";

const SEATS = [0, 1, 2, 3];
const page = new PuzzlePage("grid", show);
let selected = null; // [trick, seat]

const isAt = (cell, trick, seat) => cell?.[0] === trick && cell[1] === seat;
const cardAt = (cells, trick, seat) => cells?.find((cell) => isAt(cell, trick, seat))?.[2];

function show(state, isNew) {
  if (isNew) selected = null;
  if (state.hint) selected = state.hint.cell.slice(0, 2);
  draw();
}

function enter(card) {
  if (!selected) return notice("Pick a cell first.");
  const entry = [...selected, card];
  return page.change((steps) => [...steps, entry]);
}

function select(trick, seat) {
  selected = [trick, seat];
  draw();
}

function cell(trick, seat) {
  const { clues, filled, wrong } = page.state;
  const clue = cardAt(clues, trick, seat);
  if (clue) return element("td", { class: "clue" }, cardChip(clue));
  const card = cardAt(filled, trick, seat);
  const isWrong = Boolean(cardAt(wrong, trick, seat));
  return element("td", {}, element("button", {
    class: isWrong ? "cell wrong" : "cell",
    "data-cell": `${trick}-${seat}`,
    "aria-label": `Trick ${trick}, seat ${seat}: ${card ? cardName(card) : "empty"}${isWrong ? ", wrong" : ""}`,
    "aria-pressed": String(isAt(selected, trick, seat)),
    onclick: () => select(trick, seat),
  }, card && cardChip(card)));
}

function cardButton(card) {
  const { clues, filled, hint } = page.state;
  const holds = (cells) => cells.some((each) => each[2] === card);
  if (holds(clues)) return cardFace(card, { marks: ["barred"] });
  return cardFace(card, { onclick: () => enter(card), marks: ["playable", holds(filled) && "barred", hint?.cell[2] === card && "won"] });
}

function status({ solved, wrong, hint, filled, clues, tricks }) {
  if (solved) return ["Solved: that is the one game that fits."];
  if (hint) return hint.texts.slice(-1);
  if (wrong?.length) return [`${wrong.length === 1 ? "One card is" : `${wrong.length} cards are`} in the wrong place, and marked with a cross.`];
  const left = 4 * tricks.length - clues.length - filled.length;
  return [`${wrong ? "All is right so far. " : ""}${left} ${left === 1 ? "cell is" : "cells are"} left.`];
}

function draw() {
  const { state } = page;
  const { card, cell: place } = document.activeElement.dataset;
  byId("title").textContent = state.title;
  byId("task").textContent = withCards(state.task);
  fill(byId("cells"), state.tricks.map((_, turn) => element("tr", {}, element("th", {}, turn + 1), SEATS.map((seat) => cell(turn + 1, seat)))));
  fill(byId("left"), state.tricks.map((trick) => element("div", { class: "row", role: "group" }, trick.map(cardButton))));
  fill(byId("status"), status(state).map((text) => element("p", {}, withCards(text))));
  const earlier = state.hint?.texts.slice(0, -1) ?? [];
  fill(byId("why"), earlier.length > 0 && element("div", { class: "panel" },
    element("h2", {}, "What that rests on"), earlier.map((text) => element("p", {}, withCards(text)))));
  document.querySelector(`button[data-card="${card}"], [data-cell="${place}"]`)?.focus({ preventScroll: true });
}

click("undo", () => page.change((steps) => steps.slice(0, -1)));
click("clear", () => enter(""));
click("print", () => page.saveBooklet("rebuild"));
page.start();
