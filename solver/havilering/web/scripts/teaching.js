// @ts-check
// What a newcomer needs in sight at either table, and the match's own rules, which open over it.
import { cardChip, element, fill } from "./cards.js";
import { byId } from "./page.js";
import { ask } from "./server.js";

const facts = element("div");
const text = element("div", { class: "prose" });
const dialog = element(
  "dialog",
  { id: "rules-dialog", "aria-label": "The rules of this match" },
  element("button", { class: "dismiss", onclick: () => dialog.close() }, "Back to the table"),
  text,
);

/** @type {{rules: object, season: string}} */
let match;

async function openRules() {
  const answer = await ask("rules-in-words", match);
  if (!answer || dialog.open) return;
  text.innerHTML = answer.html; // The server has escaped all the text in it.
  dialog.showModal();
}

function setUp() {
  fill(byId("facts"), facts, element("button", { id: "open-rules", onclick: openRules }, "Rules"), dialog);
  // Leaving for the Rules page would make a player look disconnected.
  document.querySelector('header a[href^="/rules"]')?.addEventListener("click", (event) => {
    const { ctrlKey, metaKey } = /** @type {MouseEvent} */ (event);
    if (byId("match")?.hidden || ctrlKey || metaKey) return;
    event.preventDefault();
    openRules();
  });
}

/**
 * @param {{trumps: string, has_jacks: boolean, season: string, target: number, earlier: unknown[]}} state
 * @param {object} rules
 * @param {string} partners says who plays with whom
 */
export function drawFacts({ trumps, has_jacks, season, target, earlier }, rules, partners) {
  if (!facts.isConnected) setUp();
  match = { rules, season };
  fill(
    facts,
    element("span", { id: "trumps" }, trumps.replace(/[♦♥♠♣]/g, "$&\uFE0E")),
    has_jacks && element("span", {}, "Jack Havel ", cardChip(`J${season}`)),
    element("span", {}, `Hand ${earlier.length + 1}, to ${target}`),
    element("span", {}, partners),
  );
}
