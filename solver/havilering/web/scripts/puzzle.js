import { SUITS, cardChip, cardFace, cardText, download, element, fill, suitSymbol } from "./cards.js";
import { ask, byId, notice } from "./server.js";
import { applySettings } from "./storage.js";

const DEALER = 3;
let state = null;
let picked = [];
let busy = false;
const steps = () => state.played.map((trick) => trick.cards);

async function advance(number, played, question = "state") {
  if (busy) return false;
  busy = true;
  const answer = await ask("puzzle", { number, steps: played, ask: question });
  busy = false;
  picked = [];
  state = answer ?? state;
  if (answer) history.replaceState(null, "", `?number=${state.number}`);
  if (state) draw();
  if (answer?.game) notice(`Solved: a legal game with a total of ${answer.game.total}.`);
  return Boolean(answer);
}

async function pick(card, trick) {
  if (!state || busy) return;
  picked = picked.includes(card) ? picked.filter((other) => other !== card) : [...picked.filter((other) => trick.includes(other)), card];
  draw();
  if (picked.length === 4) await advance(state.number, [...steps(), picked]);
}

function seatBox(seat) {
  const place = (seat - state.leader + 4) % 4;
  const voids = state.voids[seat];
  return element("div", {},
    element("div", { class: `name${state.left.length && place === picked.length ? " turn" : ""}` }, `Seat ${seat}`),
    picked[place] ? cardFace(picked[place]) : element("span", { class: "card empty" }),
    element("div", { class: "voids", "data-seat": seat },
      element("div", {}, [place === 0 && state.left.length && "leads", seat === DEALER && "dealer"].filter(Boolean).join(", ")),
      voids.length > 0 && element("span", { role: "img", "aria-label": `void in ${voids.map((suit) => SUITS[suit].name).join(", ")}` },
        `no ${voids.map(suitSymbol).join(" ")}`)));
}

function draw() {
  const focused = byId("left").contains(document.activeElement) && document.activeElement.dataset.card;
  byId("title").textContent = `Puzzle ${state.number}`;
  byId("grade").textContent = `Graded ${state.grade}: of the 312 ways to play a first trick, the solver quickly finishes ${state.good_openings}.`;
  byId("number").value = state.number;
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
  byId("save").hidden = !state.game;
  byId("check").hidden = byId("hint").hidden = Boolean(state.game);
  if (focused) (byId("left").querySelector(`[data-card="${focused}"]`) ?? byId("left").querySelector("button") ?? byId("save")).focus();
}

async function consult(question) {
  if (!state || !(await advance(state.number, steps(), question))) return;
  if (!state.possible) notice("It cannot be finished from here. Undo a trick or more.", true);
  else notice(state.hint ? `Try ${state.hint.map(cardText).join(", then ")}.` : "Yes, it can still be finished.");
}

applySettings();
byId("choose").addEventListener("submit", (event) => {
  event.preventDefault();
  advance(byId("number").value, []);
});
byId("random").addEventListener("click", () => advance(1 + Math.floor(Math.random() * 9999), []));
byId("restart").addEventListener("click", () => state && advance(state.number, []));
byId("undo").addEventListener("click", () => state && advance(state.number, picked.length ? steps() : steps().slice(0, -1)));
byId("check").addEventListener("click", () => consult("check"));
byId("hint").addEventListener("click", () => consult("hint"));
byId("save").addEventListener("click", () => download(`havilering-puzzle-${state.number}.json`, `${JSON.stringify(state.game)}\n`));
advance(new URLSearchParams(location.search).get("number") ?? 1, []);
