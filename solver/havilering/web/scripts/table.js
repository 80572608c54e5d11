// The match: asks the server for each move, saves it, then shows the bots' cards one at a time.
import { fill, keepFocus } from "./cards.js";
import { drawMatch, drawReview, scoresAt } from "./felt.js";
import { linkTo } from "./links.js";
import { drawKept, matchName, optionsForm, question, setFields, setUpLobby } from "./lobby.js";
import { byId, click, copy, notice } from "./page.js";
import { ask, cancel, isPending } from "./server.js";
import * as storage from "./storage.js";

const PAUSES = { slow: 1000, normal: 550, fast: 220, instant: 0 };
let state = null; // the server's latest answer, with the `date` of a daily deal
let showing = 0; // counts up, so that an older showing stops

const current = () => ({ options: state.options, date: state.date, moves: state.moves });
const savedText = () => JSON.stringify(storage.load().game);

function showLobby() {
  showing += 1;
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
    storage.recordMatch(kept, kept.finished);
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
async function catchUp() {
  const { game, finished } = storage.load();
  if (game ?? finished) await act(game ?? finished, "resume", Infinity, { isSaved: Boolean(game) });
  else showLobby();
  notice("The match had moved on in another tab. This is where it stands now.", true);
}

async function act(game, action, from, { isSaved = true, card } = {}) {
  const savedBefore = savedText();
  const answer = await ask("table", { ...question(game, action), card });
  if (!answer) return false;
  if (isSaved && savedText() !== savedBefore) return catchUp();
  if (action !== "reveal") {
    cancel("review");
    fill(byId("reviewed"));
  }
  state = { ...answer, date: game.date };
  if (isSaved) save();
  show(from);
  return true;
}

function goOn(action, from, card) {
  if (state.winner !== null) return act(current(), action, from, { isSaved: false });
  return savedText() === JSON.stringify(current()) ? act(current(), action, from, { card }) : catchUp();
}

const play = (card) => isPending("table") || goOn("play", state.moves.at(-1).length + 1, card);

function start(options, date = null) {
  const { game } = storage.load();
  const hasBegun = game && game.moves.flat().length > 3;
  if (hasBegun && !confirm(`Give up your match in progress, in hand ${game.moves.length} of ${matchName(game)}?`)) return false;
  return act({ options: { ...options, finish: "trick" }, date, moves: [] }, "resume", 0);
}

function startFromForm(date = null) {
  const { deal, ...options } = Object.fromEntries(new FormData(optionsForm));
  storage.update((kept) => Object.assign(kept.settings, { options }));
  return start({ ...options, deal: date || !deal.trim() ? null : deal.replace(/[\s,]/g, "") }, date);
}

const resume = () => (storage.load().game ? act(storage.load().game, "resume", Infinity) : showLobby());

function playToday() {
  const now = new Date();
  const today = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, "0")).join("-");
  return storage.load().game?.date === today ? resume() : startFromForm(today);
}

async function review() {
  const answer = await ask("review", question(current(), "review"));
  if (answer) drawReview(answer);
}

async function openInViewer() {
  const answer = await ask("table", question(current(), "reveal"));
  if (answer) location.assign(linkTo({ seasonal_suit: answer.options.season, dealer: answer.dealer, hands: answer.all_hands }, answer.moves.at(-1)));
}

// A link never replaces a saved match unasked.
async function openLink(linked) {
  setFields(optionsForm, linked);
  if (storage.load().game) {
    notice(`This shared link is for deal ${linked.deal}. Press Start a match to play it, or Resume to keep your own.`, true);
  } else if (await start({ ...Object.fromEntries(new FormData(optionsForm)), ...linked })) {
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
click("see-result", () => act(storage.load().finished, "resume", Infinity, { isSaved: false }));
click("hint", () => isPending("table") || goOn("hint", Infinity));
click("undo", () => goOn("undo", Infinity));
click("reveal", () => goOn("reveal", Infinity));
click("next", () => goOn("next", 0));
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
const linked = Object.fromEntries(new URLSearchParams(location.search));
if (linked.deal) openLink(linked);
