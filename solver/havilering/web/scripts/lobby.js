// The table page apart from the match: its options, settings, statistics and backups.
import { puzzleWork, replacePuzzleWork } from "./attempts.js";
import { drawStatistics, scoresAt } from "./felt.js";
import { byId, click, copy, notice, noticeText, setFields, today } from "./page.js";
import { ask } from "./server.js";
import * as storage from "./storage.js";

export const optionsForm = byId("options");
export const question = (game, action) => ({ ...game.options, date: game.date, today: today(), moves: game.moves, action, address: `${location.origin}/table` });
export const matchName = (game) => (game.date ? `the daily deal of ${game.date}` : `deal ${game.options.deal}`);

export function drawKept() {
  const { settings, statistics, variants, game, finished } = storage.load();
  storage.applySettings();
  setFields(byId("settings"), settings);
  drawStatistics(statistics, variants);
  byId("unsaved").hidden = storage.isKept;
  byId("saved").hidden = !game;
  byId("saved-text").textContent = game ? `You are in hand ${game.moves.length} of ${matchName(game)}.` : "";
  byId("result").hidden = !finished;
  if (finished) {
    const { us, them } = finished;
    byId("result-text").textContent = `You ${us > them ? "won" : "lost"} your last match, ${matchName(finished)}, ${us} to ${them}.`;
  }
}

function isAsSaid(game, state, isFinished) {
  if (!isFinished) return state.winner === null;
  const [us, them] = scoresAt(state, state.moves.at(-1).length);
  return state.winner !== null && us === game.us && them === game.them;
}

async function restore(onrestored) {
  let kept, puzzles;
  try {
    ({ kept, puzzles } = storage.parseBackup(byId("backup").value));
  } catch (error) {
    return notice(`Nothing was changed: ${error.message}.`, true);
  }
  for (const game of [kept.game, kept.finished].filter(Boolean)) {
    const state = await ask("table", question(game, "replay"), "restore");
    if (!state) return notice(`Nothing was changed: its game cannot be replayed. ${noticeText()}`, true);
    if (!isAsSaid(game, state, game === kept.finished)) return notice("Nothing was changed: a match's cards do not give the result that it states.", true);
  }
  const { game, statistics, variants } = storage.load();
  const hasWork = game || statistics.played || variants.length || (puzzles && Object.keys(puzzleWork().attempts).length);
  if (hasWork && !confirm(`Replace your saved match${puzzles ? ", puzzles" : ""} and statistics with this backup's?`)) return;
  if (puzzles) replacePuzzleWork(puzzles);
  storage.replace(kept);
  onrestored();
  notice("Restored.");
}

export function setUpLobby(onrestored) {
  byId("settings").addEventListener("change", ({ target }) => {
    storage.update((kept) => Object.assign(kept.settings, { [target.name]: target.value }));
    drawKept();
  });
  click("make-backup", () => copy(byId("backup"), storage.backupText(puzzleWork())));
  click("restore", () => restore(onrestored));
  addEventListener("storage", drawKept);
}
