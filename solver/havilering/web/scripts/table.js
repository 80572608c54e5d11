// The match: asks the server for each move, saves it, then shows the bots' cards one at a time.
import { fill, keepFocus } from "./cards.js";
import { NAMES, drawMatch, drawReview, scoresAt } from "./felt.js";
import { linkTo } from "./links.js";
import { drawKept, matchName, optionsForm, question, setUpLobby } from "./lobby.js";
import { byId, click, copy, notice, setFields, today } from "./page.js";
import { ask, cancel } from "./server.js";
import * as storage from "./storage.js";
import { Work } from "./work.js";

const PAUSES = { slow: 1000, normal: 550, fast: 220, instant: 0 };
let state = null; // the server's latest answer, with the `date` of a daily deal, and whether the match `counts`
let reviewed = null; // the review of the hand on show
let linked = null; // a shared link's options, until it is started or declined
let showing = 0; // counts up, so that an older showing stops

const current = () => ({ options: state.options, date: state.date, moves: state.moves });
const work = new Work({ stored: () => storage.load().game, catchUp });

function showLobby() {
  showing += 1;
  work.abandon();
  cancel("table");
  cancel("review");
  setFields(optionsForm, { ...storage.load().settings.options, deal: "" });
  drawKept();
  byId("lobby").hidden = false;
  byId("match").hidden = true;
}

function save() {
  storage.update((kept) => {
    if (state.winner === null) {
      kept.game = current();
      return;
    }
    const [us, them] = scoresAt(state, state.moves.at(-1).length);
    kept.finished = { ...current(), us, them };
    kept.game = null;
    storage.recordMatch(kept, kept.finished, state.house);
  });
  drawKept();
}

// `from` is how many of the hand's cards to show at once.
async function show(from) {
  const mine = ++showing;
  const total = state.moves.at(-1).length;
  const pause = PAUSES[storage.load().settings.speed];
  history.replaceState(null, "", "/table");
  byId("match").hidden = false;
  byId("lobby").hidden = byId("copied").hidden = true;
  for (let shown = pause ? Math.min(from, total) : total; shown < total; shown += 1) {
    drawMatch(state, shown, play);
    await new Promise((resolve) => setTimeout(resolve, shown > 0 && shown % 4 === 0 ? 2.2 * pause : pause));
    if (mine !== showing) return;
  }
  drawMatch(state, total, play);
  byId("felt").querySelector(".hinted")?.focus({ preventScroll: true });
  keepFocus(byId("felt").querySelector(".playable"), byId("next"), byId("review"));
}

// Another tab has written since this one last did, so this one shows that match and overwrites nothing.
function catchUp() {
  if (storage.load().game) return resume();
  if (storage.load().finished) return showFinished();
  showLobby();
  return true;
}

// `plan` gives the match, the action, any card, and how many cards to show at once; it is called when its turn comes.
function act(plan, { isSaved = true, replaces = false } = {}) {
  let planned;
  const asked = () => {
    planned = plan();
    return planned ? ask("table", { ...question(planned.game, planned.action), card: planned.card }) : undefined;
  };
  return work.change(asked, (answer) => {
    const { game, action, from = Infinity } = planned;
    if (action !== "reveal") {
      cancel("review");
      fill(byId("reviewed"));
      reviewed = null;
    }
    const counts = action === "reveal" ? state.counts : !isSaved || !storage.isCounted(storage.load(), answer.options);
    state = { ...answer, date: game.date ?? (answer.is_todays ? today() : null), counts };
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

function mayGiveUp() {
  const { game } = storage.load();
  const hasBegun = game && game.moves.flat().length > 3;
  return !hasBegun || confirm(`Give up your match in progress, in hand ${game.moves.length} of ${matchName(game)}?`);
}

function start(options, date = null) {
  const game = { options: { ...options, finish: "trick" }, date, moves: [] };
  return mayGiveUp() && act(() => ({ game, action: "resume", from: 0 }), { replaces: true });
}

// Only options that the person chose, for a match that began, become the defaults.
async function startFromForm(date = null) {
  const { deal, ...options } = Object.fromEntries(new FormData(optionsForm));
  const isLinked = linked && !date && deal === linked.deal;
  const chosen = Object.entries(options).filter(([name, value]) => linked?.[name] !== value);
  const number = date || !deal.trim() ? null : deal.replace(/[\s,]/g, "");
  if (!(await start({ ...options, deal: number, rules: isLinked ? linked.rules : undefined }, date))) return;
  storage.update((kept) => Object.assign(kept.settings.options, Object.fromEntries(chosen)));
  linked = null;
}

function resume() {
  linked = null;
  return storage.load().game ? act(() => ({ game: storage.load().game, action: "resume" }), { replaces: true }) : showLobby();
}

const showFinished = () => act(() => ({ game: storage.load().finished, action: "resume" }), { isSaved: false, replaces: true });
const playToday = () => (storage.load().game?.date === today() ? resume() : startFromForm(today()));

function replayHand() {
  const isOver = state.winner !== null;
  if (isOver ? !mayGiveUp() : !confirm("Take back all your cards of this hand?")) return;
  act(() => ({ game: { ...current(), moves: [...state.moves.slice(0, -1), []] }, action: "resume", from: 0 }), { replaces: isOver });
}

async function review() {
  reviewed = await ask("review", question(current(), "review"));
  if (reviewed) drawReview(reviewed);
}

async function openInViewer() {
  const marks = (reviewed?.blamed ?? []).map(({ card, loss, better }) => [card, loss, better]);
  const answer = await ask("table", question(current(), "reveal"), "viewer");
  if (!answer) return;
  const deal = { seasonal_suit: answer.options.season, dealer: answer.dealer, hands: answer.all_hands, rules: answer.house ? answer.options.rules : null };
  location.assign(linkTo(deal, answer.moves.at(-1), { players: NAMES, marks }));
}

// A link never replaces a saved match unasked.
async function openLink({ rules, ...options }) {
  try {
    linked = { ...options, rules: rules && JSON.parse(rules) };
  } catch {
    return notice("This link is damaged: its rules cannot be read.", true);
  }
  setFields(optionsForm, options);
  if (storage.load().game) {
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
byId("felt").addEventListener("keydown", ({ key, target }) => {
  const cards = [...byId("felt").querySelectorAll(".playable")];
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step) cards.at((cards.indexOf(target) + step) % cards.length)?.focus();
});
click("today", playToday);
click("resume", resume);
click("see-result", showFinished);
click("hint", () => goOn("hint", () => !state.finished));
click("undo", () => goOn("undo", () => state.can_undo && state.winner === null));
click("reveal", () => goOn("reveal", () => state.finished));
click("next", () => goOn("next", () => state.finished && state.winner === null, 0));
click("replay-hand", replayHand);
click("review", review);
click("view", openInViewer);
click("replay", () => start(state.options, state.date));
click("leave", () => {
  showLobby();
  keepFocus(byId("resume"), byId("start"));
});
click("copy-link", () => copy(byId("copied"), state.link));
click("copy-details", () => copy(byId("copied"), state.details));
addEventListener("beforeunload", (event) => !storage.isKept && storage.load().game && event.preventDefault());

setUpLobby(showLobby);
showLobby();
const parameters = Object.fromEntries(new URLSearchParams(location.search));
if (parameters.deal) openLink(parameters);
