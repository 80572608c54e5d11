// The table page apart from the match: its options, settings, statistics and backups.
import { drawStatistics } from "./felt.js";
import { byId, click, copy, notice, noticeText } from "./page.js";
import { ask } from "./server.js";
import * as storage from "./storage.js";

export const optionsForm = byId("options");
export const question = (game, action) => ({ ...game.options, date: game.date, moves: game.moves, action, address: `${location.origin}/table` });
export const matchName = (game) => (game.date ? `the daily deal of ${game.date}` : `deal ${game.options.deal}`);

export function setFields(form, values) {
  for (const [name, value] of Object.entries(values)) {
    const field = form.elements.namedItem(name);
    if (field && (!field.options || [...field.options].some((option) => option.value === value))) field.value = value;
  }
}

export function drawKept() {
  const { settings, statistics, game, finished } = storage.load();
  storage.applySettings();
  setFields(byId("settings"), settings);
  drawStatistics(statistics);
  byId("unsaved").hidden = storage.isKept;
  byId("saved").hidden = !game;
  byId("saved-text").textContent = game ? `You are in hand ${game.moves.length} of ${matchName(game)}.` : "";
  byId("result").hidden = !finished;
  if (finished) {
    const { us, them } = finished;
    byId("result-text").textContent = `You ${us > them ? "won" : "lost"} your last match, ${matchName(finished)}, ${us} to ${them}.`;
  }
}

async function restore(onrestored) {
  let kept;
  try {
    kept = storage.parseBackup(byId("backup").value);
  } catch (error) {
    return notice(`Nothing was changed: ${error.message}.`, true);
  }
  for (const game of [kept.game, kept.finished].filter(Boolean)) {
    if (!(await ask("table", question(game, "resume"), "restore"))) {
      return notice(`Nothing was changed: its game cannot be replayed. ${noticeText()}`, true);
    }
  }
  const { game, statistics } = storage.load();
  if ((game || statistics.played) && !confirm("Replace your saved match and statistics with this backup's?")) return;
  storage.replace(kept);
  onrestored();
  notice("Restored.");
}

export function setUpLobby(onrestored) {
  byId("settings").addEventListener("change", ({ target }) => {
    storage.update((kept) => Object.assign(kept.settings, { [target.name]: target.value }));
    drawKept();
  });
  click("make-backup", () => copy(byId("backup"), JSON.stringify(storage.load())));
  click("restore", () => restore(onrestored));
  addEventListener("storage", drawKept);
}
