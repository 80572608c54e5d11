// The ending puzzle: the person plays both hands of the side on lead, against the best defence.
import { cardText, pointsText } from "./cards.js";
import { byId, click, notice, withCards } from "./page.js";
import { PuzzlePage } from "./puzzle-page.js";
import { Replay } from "./replay.js";

const page = new PuzzlePage("ending", show);
const replay = new Replay(byId("replay"), { onplay: play, onbarred: notice, isBare: true });

const seatsOf = (record) => record.tricks.flatMap((trick) => trick.seats);

function play(card) {
  if (page.work.isBusy) return;
  const { step, turn } = replay;
  if (turn % 2 !== page.state.side) notice("That hand is the defence's. Press Next to see its card.");
  else page.change((steps) => [...steps.slice(0, step), card]);
}

// Back to the latest card that was a choice of the person's.
function undone(steps) {
  const { record, side } = page.state;
  const latest = seatsOf(record).findLastIndex((seat, step) => seat % 2 === side && record.legal[step].length > 1);
  return steps.slice(0, Math.max(latest, 0));
}

function status({ finished, points, target, possible, hint }) {
  if (finished) return points >= target ? `Solved: you made ${pointsText(points)}.` : `The defence held you to ${points} of ${target}. Undo, or start again.`;
  if (hint) return `Play ${cardText(hint)}.`;
  if (possible === false) return "The target can no longer be made. Undo a card or more.";
  return `${possible ? "Yes, it can still be made. " : ""}You have ${points} of ${pointsText(target)}.`;
}

function show(state) {
  byId("title").textContent = state.title;
  byId("task").textContent = withCards(state.task);
  byId("status").textContent = status(state);
  replay.show({ records: [state.record], step: state.steps.length });
  if (state.hint) replay.annotate({ best: [state.hint] });
}

click("undo", () => page.change(undone));
click("print", () => page.saveBooklet("ending"));
page.start();
