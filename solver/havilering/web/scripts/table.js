// The match: asks the server for each move, saves it, then shows the bots' cards one at a time.
import { fill, keepFocus } from "./cards.js";
import { NAMES, costOf, drawMatch, drawReview, moveByArrowKeys, scoresAt } from "./felt.js";
import { PAGE, linkToRules } from "./house.js";
import { linkTo } from "./links.js";
import { drawKept, matchName, offerRules, optionsForm, question, rulesOnOffer, setUpLobby } from "./lobby.js";
import { byId, click, copy, mayDiscard, notice, setFields, today } from "./page.js";
import { ask, cancel } from "./server.js";
import * as storage from "./storage.js";
import { Work } from "./work.js";

const PAUSES = { slow: 1000, normal: 550, fast: 220, instant: 0 };
let state = null; // the server's latest answer, with the `date` of a daily deal, whether it `isSpoilt` by cards seen, and whether it `counts`
let reviewed = null; // the review on show, of any finished hand of this match
let linked = null; // a shared link's options, until it is started or declined
let showing = 0; // counts up, so that an older showing stops

const current = () => ({ options: state.options, date: state.date, moves: state.moves, ...(state.house && { house: state.house }), ...(state.isSpoilt && { isSpoilt: true }) });
const kept = (slot, rules) => storage.matchFor(storage.load(), slot, rules);
let rulesInHand = PAGE.rules; // of the match that is on show, or is being opened
const work = new Work({ stored: () => kept("game", rulesInHand), catchUp });

function showLobby() {
  showing += 1;
  work.abandon();
  cancel("table");
  cancel("review");
  setFields(optionsForm, { ...storage.load().settings.options, season: "today", deal: "" });
  linked = null;
  offerRules();
  linkToRules(PAGE.rules);
  byId("lobby").hidden = false;
  byId("match").hidden = true;
}

function save() {
  const { rules } = state.options;
  storage.update((all) => {
    storage.keepMatch(all, "game", rules, state.winner === null ? current() : null);
    if (state.winner === null) return;
    const [us, them] = scoresAt(state, state.moves.at(-1).length);
    storage.keepMatch(all, "finished", rules, { ...current(), us, them });
    if (!state.isSpoilt) storage.recordMatch(all, all.finished, state.house);
  });
  drawKept();
}

// `from` is how many of the hand's cards to show at once.
async function show(from) {
  const mine = ++showing;
  const total = state.moves.at(-1).length;
  const pause = PAUSES[storage.load().settings.speed];
  history.replaceState(null, "", "/table");
  linkToRules(state.options.rules);
  byId("match").hidden = false;
  byId("lobby").hidden = byId("copied").hidden = true;
  for (let shown = pause ? Math.min(from, total) : total; shown < total; shown += 1) {
    drawMatch(state, shown, play);
    await new Promise((resolve) => setTimeout(resolve, shown > 0 && shown % 4 === 0 ? 2.2 * pause : pause));
    if (mine !== showing) return;
  }
  drawMatch(state, total, play);
  keepFocus(byId("felt"));
}

// Another tab has written since this one last did, so this one shows that match and overwrites nothing.
function catchUp() {
  if (kept("game", rulesInHand)) return resume(rulesInHand);
  if (kept("finished", rulesInHand)) return showFinished(rulesInHand);
  showLobby();
  return true;
}

// `plan` gives the match, the action, any card, and how many cards to show at once; it is called when its turn comes.
function act(plan, { isSaved = true, replaces = false } = {}) {
  let planned;
  const asked = async () => {
    planned = plan();
    const answer = planned ? await ask("table", { ...question(planned.game, planned.action), card: planned.card }) : undefined;
    return answer && planned.isNew && !mayPlaySeenCards(answer) ? undefined : answer;
  };
  return work.change(asked, (answer) => {
    const { game, action, from = Infinity } = planned;
    if (replaces && action !== "reveal" || reviewed?.hand > answer.earlier.length + answer.finished) {
      cancel("review");
      fill(byId("reviewed"));
      reviewed = null;
    }
    const isSpoilt = game.isSpoilt || (planned.isNew && storage.hasRevealedAHand(storage.load(), answer.options)) || (!answer.finished && storage.isRevealed(storage.load(), answer));
    const counts = !isSpoilt && (action === "reveal" ? state.counts : !isSaved || !storage.isCounted(storage.load(), answer.options));
    state = { ...answer, date: game.date ?? (answer.is_todays ? today() : null), isSpoilt, counts };
    if (action === "reveal") storage.update((all) => storage.noteRevealed(all, answer));
    if (isSaved) save();
    show(from);
    if (action === "reveal" || from === 0) byId(action === "reveal" ? "all-hands" : "felt").scrollIntoView({ block: "nearest" });
  }, { replaces });
}

// An action that no longer applies when its turn comes, such as a hint after the last card, is dropped.
function goOn(action, applies, from) {
  return act(() => applies() && { game: current(), action, from }, { isSaved: action !== "reveal", replaces: action === "reveal" && state.winner !== null });
}

function play(card) {
  if (!work.isBusy) act(() => ({ game: current(), action: "play", card, from: state.moves.at(-1).length + 1 }));
}

function mayGiveUp(rules) {
  const game = kept("game", rules);
  const hasBegun = game && game.moves.flat().length > 3;
  return !hasBegun || mayDiscard(`Give up your match in progress, in hand ${game.moves.length} of ${matchName(game)}?`);
}

// The number of a new match, such as today's, is known only from the server's answer.
function mayPlaySeenCards({ options }) {
  const wouldCount = !storage.isCounted(storage.load(), options);
  return !wouldCount || !storage.hasRevealedAHand(storage.load(), options) ||
    mayDiscard("You have seen all the cards of a hand of this deal, so this match would not count in your statistics. Play it anyway?");
}

function start(options, date = null) {
  const game = { options: { ...options, finish: "trick" }, date, moves: [] };
  return mayGiveUp(options.rules) && open(options.rules, () => ({ game, action: "resume", from: 0, isNew: true }));
}

// Put a match of these rules on show.
function open(rules, plan, isSaved = true) {
  rulesInHand = rules;
  return act(plan, { isSaved, replaces: true });
}

// Only options that the person chose, for a match that began, become the defaults.
async function startFromForm(date = null) {
  const { deal, ...options } = Object.fromEntries(new FormData(optionsForm));
  const chosen = Object.entries(options).filter(([name, value]) => name !== "season" && linked?.[name] !== value);
  const forEveryone = date && { season: "today", style: "random" };
  const number = date || !deal.trim() ? null : deal.replace(/[\s,]/g, "");
  if (!(await start({ ...options, ...forEveryone, deal: number, rules: rulesOnOffer() }, date))) return;
  storage.update((kept) => Object.assign(kept.settings.options, Object.fromEntries(chosen)));
  linked = null;
}

function resume(rules) {
  linked = null;
  return kept("game", rules) ? open(rules, () => ({ game: kept("game", rules), action: "resume" })) : showLobby();
}

const showFinished = (rules) => open(rules, () => ({ game: kept("finished", rules), action: "resume" }), false);
const playToday = () => (kept("game", rulesOnOffer())?.date === today() ? resume(rulesOnOffer()) : startFromForm(today()));

// From the viewer, to the hand and its review.
async function comeBack(place) {
  const { rules, isOver, moves, reviewed: earlier } = place;
  if (JSON.stringify(kept(isOver ? "finished" : "game", rules)?.moves) !== JSON.stringify(moves)) return;
  if (!(await (isOver ? showFinished(rules) : resume(rules)))) return;
  history.replaceState(place, ""); // showing the match cleared it, and Forward and Back may come here again
  if (earlier) drawReview((reviewed = earlier));
}

const wouldSpoil = () => state.counts && state.winner === null && storage.isRevealed(storage.load(), state);
const SPOILING = "You have seen all the hands, so this match would no longer count in your statistics.";

function undo() {
  if (!wouldSpoil() || mayDiscard(`Take back a card? ${SPOILING}`)) goOn("undo", () => state.can_undo && state.winner === null);
}

function replayHand() {
  const isOver = state.winner !== null;
  if (isOver ? !mayGiveUp(rulesInHand) : !mayDiscard(`Take back all your cards of this hand?${wouldSpoil() ? ` ${SPOILING}` : ""}`)) return;
  act(() => ({ game: { ...current(), moves: [...state.moves.slice(0, -1), []] }, action: "resume", from: 0 }), { replaces: isOver });
}

async function review() {
  reviewed = await ask("review", question({ ...current(), moves: state.moves.slice(0, byId("hand").value) }, "review"));
  if (reviewed) drawReview(reviewed);
}

async function openInViewer() {
  const marks = (reviewed?.hand === state.moves.length ? reviewed.blamed : []).map((move) => [move.card, move.loss, move.better, move.reason?.why, move.chance_loss ? costOf(move) : null]);
  const answer = await ask("table", question(current(), "reveal"), "viewer");
  if (!answer) return;
  storage.update((all) => storage.noteRevealed(all, answer));
  history.replaceState({ rules: rulesInHand, isOver: state.winner !== null, moves: state.moves, reviewed }, ""); // for Back
  const deal = { seasonal_suit: answer.options.season, dealer: answer.dealer, hands: answer.all_hands, rules: answer.options.rules };
  location.assign(linkTo(deal, answer.moves.at(-1), { players: NAMES, marks }));
}

// A link never replaces a saved match unasked. One that names no rules has the server's, and one with no season has winter.
async function openLink({ rules, ...given }) {
  const options = { season: "D", ...given };
  const described = rules ? await ask("rules", { rules }, "table", (why) => `This link is damaged: its rules cannot be read: ${why}.`) : PAGE;
  if (!described) return;
  linked = { ...options, rules: described.rules };
  setFields(optionsForm, options);
  offerRules(described);
  linkToRules(described.rules);
  if (kept("game", described.rules)) {
    notice(`This shared link is for deal ${linked.deal}. Press Start a match to play it, or Resume to keep your own.`, true);
  } else if (await start({ ...Object.fromEntries(new FormData(optionsForm)), ...linked })) {
    linked = null;
    notice(`Opened the shared link to deal ${state.options.deal}.`);
  }
}

optionsForm.addEventListener("submit", (event) => {
  event.preventDefault();
  startFromForm();
});
moveByArrowKeys();
click("today", playToday);
click("hint", () => goOn("hint", () => !state.finished));
click("undo", undo);
click("again", () => start({ ...state.options, deal: null }));
click("reveal", () => goOn("reveal", () => state.finished));
click("next", () => goOn("next", () => state.finished && state.winner === null, 0));
click("replay-hand", replayHand);
click("review", review);
click("view", openInViewer);
click("replay", () => start(state.options, state.date));
click("leave", () => {
  showLobby();
  keepFocus(byId("lobby"));
});
click("copy-link", () => copy(byId("copied"), state.link));
click("copy-details", () => copy(byId("copied"), state.details));
addEventListener("beforeunload", (event) => !storage.isKept && storage.load().game && event.preventDefault());

setUpLobby({ showLobby, resume, showFinished });
showLobby();
const parameters = Object.fromEntries(new URLSearchParams(location.search));
if (parameters.deal) openLink(parameters);
else if (history.state) comeBack(history.state);
