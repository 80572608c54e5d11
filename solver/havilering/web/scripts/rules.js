// The rules page's trick to try.
import { SUITS, cardChip, cardFace, element, fill, pointsText, scoredItems } from "./cards.js";
import { PAGE, isSameRules, rulesAddress } from "./house.js";
import { byId } from "./page.js";
import { ask, cancel } from "./server.js";
import { applySettings, load, matchesIn } from "./storage.js";

let picked = [];

async function show() {
  for (const face of byId("deck").querySelectorAll(".card")) {
    face.classList.toggle("won", picked.includes(face.dataset.card));
    face.setAttribute("aria-pressed", picked.includes(face.dataset.card));
  }
  fill(byId("picked"), picked.map((card) => cardChip(card)), picked.length < 4 && ` Pick ${4 - picked.length} more.`);
  fill(byId("scored"));
  if (picked.length < 4) return cancel("score");
  const trick = await ask("score", { cards: picked, rules: PAGE.rules });
  if (trick) fill(byId("scored"), element("p", {}, cardChip(trick.winner), ` wins: ${trick.why}.`),
    element("p", {}, element("strong", {}, `It scores ${pointsText(trick.score)}.`)), trick.score > 0 && scoredItems(trick));
}

function pick(card) {
  if (picked.includes(card)) picked = picked.filter((other) => other !== card);
  else picked = picked.length === 4 ? [card] : [...picked, card];
  show();
}

const suitRow = (suit) => element("div", {}, [...byId("deck").dataset.ranks].map((rank) => cardFace(rank + suit, { onclick: () => pick(rank + suit) })));

// Unless the address has named the rules, these are the server's, and a saved match may have others.
function pointToOtherRules() {
  const others = matchesIn(load(), "game").filter((game) => !isSameRules(game.options.rules, PAGE.rules));
  byId("other-rules").hidden = others.length === 0 || location.search !== "";
  fill(byId("other-rules"), "These are the rules of a new match. ", others.map(({ options }) =>
    element("a", { href: rulesAddress(options.rules) }, `Your saved match, deal ${options.deal}, has other rules. `)));
}

pointToOtherRules();
applySettings();
fill(byId("deck"), Object.keys(SUITS).map(suitRow));
show();
