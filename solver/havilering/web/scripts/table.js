// The match: asks the server for each move, saves it, then shows the bots' cards one at a time.
import { cardName } from "./cards.js";
import { drawMatch, drawStatistics, scoresAt } from "./felt.js";
import { ask, byId, notice } from "./server.js";
import * as storage from "./storage.js";

const PAUSES = { slow: 1000, normal: 550, fast: 220, instant: 0 };
const optionsForm = byId("options");
const settingsForm = byId("settings");
let state = null;
let date = null; // set when this is Today's deal
let busy = false;
let showing = 0; // counts up, so that an older showing stops

const question = (game, action) => ({ ...game.options, date: game.date, moves: game.moves, action, address: `${location.origin}/table` });
const current = () => ({ options: state.options, date, moves: state.moves });
const click = (id, handler) => byId(id).addEventListener("click", handler);

function setFields(form, values) {
  for (const [name, value] of Object.entries(values)) {
    const field = form.elements.namedItem(name);
    if (field && (!field.options || [...field.options].some((option) => option.value === value))) field.value = value;
  }
}

function drawKept() {
  const { settings, statistics, game } = storage.load();
  storage.applySettings();
  setFields(settingsForm, settings);
  drawStatistics(statistics);
  byId("unsaved").hidden = storage.isKept;
  byId("saved").hidden = !game;
  byId("saved-text").textContent = game ? `Deal ${game.options.deal}, hand ${game.moves.length}. Starting another match replaces it.` : "";
}

function showLobby() {
  showing += 1;
  setFields(optionsForm, { ...storage.load().settings.options, deal: "" });
  drawKept();
  [byId("lobby").hidden, byId("match").hidden] = [false, true];
}

function save(action) {
  storage.update((kept) => {
    if (state.winner === null) {
      kept.game = current();
    } else if (action !== "reveal") {
      const [us, them] = scoresAt(state, state.moves.at(-1).length);
      storage.recordMatch(kept.statistics, { level: state.options.opponents, date, us, them });
      kept.game = null;
    }
  });
  drawKept();
}

async function reveal(from) {
  const mine = ++showing;
  const total = state.moves.at(-1).length;
  const pause = PAUSES[storage.load().settings.speed];
  for (let shown = pause ? Math.min(from, total) : total; shown < total; shown += 1) {
    drawMatch(state, shown, play);
    await new Promise((resolve) => setTimeout(resolve, shown > 0 && shown % 4 === 0 ? 2.2 * pause : pause));
    if (mine !== showing) return;
  }
  drawMatch(state, total, play);
  if (document.activeElement === document.body || !document.activeElement.offsetParent || state.hint) {
    const felt = byId("felt");
    (felt.querySelector(".hinted") ?? felt.querySelector(".playable") ?? byId(state.winner === null ? "next" : "leave")).focus({ preventScroll: true });
  }
}

// `from` is how many of the hand's cards to show at once.
async function act(game, action, from, extra = {}) {
  if (busy) return;
  busy = true;
  const answer = await ask("table", { ...question(game, action), ...extra });
  busy = false;
  if (!answer) return;
  [state, date] = [answer, game.date];
  save(action);
  history.replaceState(null, "", "/table");
  [byId("lobby").hidden, byId("match").hidden, byId("copied").hidden] = [true, false, true];
  if (state.hint) notice(`The Expert would play the ${cardName(state.hint)}.`);
  await reveal(from);
}

const play = (card) => act(current(), "play", state.moves.at(-1).length + 1, { card });
const start = (options, day = null) => act({ options: { ...options, finish: "trick" }, date: day, moves: [] }, "resume", 0);

function startFromForm(day = null) {
  const { deal, ...options } = Object.fromEntries(new FormData(optionsForm));
  storage.update((kept) => Object.assign(kept.settings, { options }));
  return start({ ...options, deal: day || !deal.trim() ? null : deal.replace(/[\s,]/g, "") }, day);
}

function localDate() {
  const now = new Date();
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, "0")).join("-");
}

async function copy(box, text) {
  Object.assign(box, { value: text, hidden: false });
  box.select();
  try {
    await navigator.clipboard.writeText(text);
    notice("Copied.");
  } catch {
    notice("Copy the selected text.");
  }
}

async function restore() {
  let kept;
  try {
    kept = storage.parseBackup(byId("backup").value);
  } catch (error) {
    notice(`Nothing was changed: ${error.message}.`, true);
    return;
  }
  if (kept.game && !(await ask("table", question(kept.game, "resume")))) {
    notice(`Nothing was changed: its game cannot be replayed. ${byId("notice").textContent}`, true);
    return;
  }
  storage.replace(kept);
  showLobby();
  notice("Restored.");
}

optionsForm.addEventListener("submit", (event) => {
  event.preventDefault();
  startFromForm();
});
settingsForm.addEventListener("change", ({ target }) => {
  storage.update((kept) => Object.assign(kept.settings, { [target.name]: target.value }));
  drawKept();
});
byId("felt").addEventListener("keydown", ({ key, target }) => {
  const cards = [...byId("felt").querySelectorAll(".playable")];
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step) cards.at((cards.indexOf(target) + step) % cards.length)?.focus();
});
click("today", () => startFromForm(localDate()));
click("resume", () => (storage.load().game ? act(storage.load().game, "resume", Infinity) : showLobby()));
click("hint", () => act(current(), "hint", Infinity));
click("undo", () => act(current(), "undo", Infinity));
click("reveal", () => act(current(), "reveal", Infinity));
click("next", () => act(current(), "next", 0));
click("replay", () => start(state.options, date));
click("leave", showLobby);
click("copy-link", () => copy(byId("copied"), state.link));
click("copy-details", () => copy(byId("copied"), state.details));
click("make-backup", () => copy(byId("backup"), JSON.stringify(storage.load())));
click("restore", restore);

showLobby();
const linked = Object.fromEntries(new URLSearchParams(location.search));
if (linked.deal) {
  setFields(optionsForm, linked);
  // A link never replaces a saved match unasked.
  if (!storage.load().game) start({ ...Object.fromEntries(new FormData(optionsForm)), ...linked });
}
