// The work on puzzles of every kind: the steps taken in each, and the latest puzzle of each page.
import { Place } from "./places.js";
import { isTable } from "./storage.js";

const fromVersion1 = ({ latest, attempts }) => ({ latest: { puzzle: { number: latest } }, attempts });
const place = new Place("localStorage", "havilering.puzzles", "havilering.puzzles/2", { "havilering.puzzles/1": fromVersion1 });
const table = (value) => (isTable(value) ? value : {});

export function puzzleWork() {
  const kept = place.load();
  return { latest: table(kept?.latest), attempts: table(kept?.attempts) };
}

export const replacePuzzleWork = (work) => place.save(work, Object.keys(work.attempts).length > 0);

// Only this puzzle's part is written, so that other tabs lose nothing. Without `steps`, its attempt stays as it is.
// The latest puzzle is kept without its rules, since an address that names none follows the server.
export function keepAttempt(page, { key, choice: { rules, ...choice } }, steps) {
  const { latest, attempts } = puzzleWork();
  const changed = steps ? { ...attempts, [key]: steps } : attempts;
  if (steps?.length === 0) delete changed[key];
  replacePuzzleWork({ latest: { ...latest, [page]: choice }, attempts: changed });
}
