// The table page apart from the match: its options, settings, statistics and backups.
import { puzzleWork, replacePuzzleWork } from "./attempts.js";
import { element, fill } from "./cards.js";
import { drawStatistics, scoresAt } from "./felt.js";
import { ORIGIN, PAGE, STANDARD_RULES, inWords, isSameRules, rulesAddress } from "./house.js";
import { byId, click, copy, mayDiscard, notice, noticeText, onReturn, setFields, today } from "./page.js";
import { ask } from "./server.js";
import * as storage from "./storage.js";

export const optionsForm = byId("options");
export const question = (game, action) => ({ ...game.options, date: game.date, today: today(), moves: game.moves, action, address: `${ORIGIN}/table` });
export const matchName = (game) => (game.date ? `the daily deal of ${game.date}` : `deal ${game.options.deal}`);

let actions = {};
let onOffer = PAGE; // the rules of the next match: the server's, or a shared link's

export const rulesOnOffer = () => onOffer.rules;

export function offerRules(described = PAGE) {
  onOffer = described;
  byId("lobby-title").textContent = `A match to ${onOffer.target}`;
  byId("house").textContent = `A new match is played by ${onOffer.house ? `house rules: ${onOffer.house}` : "the standard rules"}.`;
  byId("house").hidden = !onOffer.house && !PAGE.house && !otherRulesAreKept();
  drawKept();
}

function otherRulesAreKept() {
  return ["game", "finished"].flatMap((slot) => storage.matchesIn(storage.load(), slot)).some((match) => !isSameRules(match.options.rules, onOffer.rules));
}

// Those of the rules on offer come first.
function inOrder(slot) {
  const isOnOffer = (match) => isSameRules(match.options.rules, onOffer.rules);
  return storage.matchesIn(storage.load(), slot).toSorted((a, b) => isOnOffer(b) - isOnOffer(a));
}

function whoseRules({ options: { rules }, house }) {
  if (isSameRules(rules, onOffer.rules)) return [];
  const words = isSameRules(rules, STANDARD_RULES) || house ? inWords(house) : "It has other rules.";
  return [` ${words} `, element("a", { class: "own-rules", href: rulesAddress(rules) }, "Read them.")];
}

// Only the first row of each kind has ids.
function savedRow(game, index) {
  return element("div", { class: "bar" },
    element("button", { id: !index && "resume", class: !index && "primary", onclick: () => actions.resume(game.options.rules) }, "Resume"),
    element("span", { id: !index && "saved-text" }, `You are in hand ${game.moves.length} of ${matchName(game)}.`, whoseRules(game)));
}

function resultRow(finished, index) {
  const { us, them } = finished;
  return element("div", { class: "bar" },
    element("span", { id: !index && "result-text" }, `You ${us > them ? "won" : "lost"} your last match, ${matchName(finished)}, ${us} to ${them}.`, whoseRules(finished)),
    element("button", { id: !index && "see-result", onclick: () => actions.showFinished(finished.options.rules) }, "See the last hand"));
}

export function drawKept() {
  const { settings, statistics, variants, game, finished } = storage.load();
  storage.applySettings();
  setFields(byId("settings"), settings);
  drawStatistics(statistics, variants);
  byId("unsaved").hidden = storage.isKept;
  byId("saved").hidden = !game;
  fill(byId("saved"), inOrder("game").map(savedRow));
  byId("result").hidden = !finished;
  fill(byId("result"), inOrder("finished").map(resultRow));
}

function isAsSaid(game, state, isFinished) {
  if (!isFinished) return state.winner === null;
  const [us, them] = scoresAt(state, state.moves.at(-1).length);
  return state.winner !== null && us === game.us && them === game.them;
}

async function restore() {
  let kept, puzzles;
  try {
    ({ kept, puzzles } = storage.parseBackup(byId("backup").value));
  } catch (error) {
    return notice(`Nothing was changed: ${error.message}.`, true);
  }
  for (const variant of kept.variants) {
    const described = await ask("rules", { rules: variant.rules }, "restore");
    if (!described) return notice(`Nothing was changed: some of its statistics have rules that cannot be read. ${noticeText()}`, true);
    Object.assign(variant, { rules: described.rules, house: described.house || variant.house });
  }
  const finished = storage.matchesIn(kept, "finished");
  for (const game of [...storage.matchesIn(kept, "game"), ...finished]) {
    const state = await ask("table", question(game, "replay"), "restore");
    if (!state) return notice(`Nothing was changed: its game cannot be replayed. ${noticeText()}`, true);
    if (!isAsSaid(game, state, finished.includes(game))) return notice("Nothing was changed: a match's cards do not give the result that it states.", true);
    game.options.rules = state.options.rules;
  }
  const { game, statistics, variants } = storage.load();
  const hasWork = game || statistics.played || variants.length || (puzzles && Object.keys(puzzleWork().attempts).length);
  if (hasWork && !mayDiscard(`Replace your saved match${puzzles ? ", puzzles" : ""} and statistics with this backup's?`)) return;
  if (puzzles) replacePuzzleWork(puzzles);
  storage.replace(kept);
  actions.showLobby();
  notice("Restored.");
}

// `given` are the table's: showLobby, resume and showFinished.
export function setUpLobby(given) {
  actions = given;
  byId("settings").addEventListener("change", ({ target }) => {
    storage.update((kept) => Object.assign(kept.settings, { [target.name]: target.value }));
    drawKept();
  });
  click("make-backup", () => copy(byId("backup"), storage.backupText(puzzleWork())));
  click("restore", restore);
  addEventListener("storage", drawKept);
  onReturn(drawKept);
}
