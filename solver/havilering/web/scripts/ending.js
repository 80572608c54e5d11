// The ending puzzle: the person plays both hands of the side on lead, against the best defence.
import { cardText, element, fill, pointsText } from "./cards.js";
import { byId, click, mayDiscard, notice, withCards } from "./page.js";
import { PuzzlePage } from "./puzzle-page.js";
import { Replay } from "./replay.js";

const page = new PuzzlePage("ending", show, () => (page.work.isBusy ? {} : { at: replay.step }));
const replay = new Replay(byId("replay"), { onplay: play, onbarred: notice, onchange: drawStatus, isBare: true, keepsLastTrick: true });

const seatsOf = (record) => record.tricks.flatMap((trick) => trick.seats);

function play(card) {
  if (page.work.isBusy) return;
  const { step, turn } = replay;
  const { finished, record, side, steps, target } = page.state;
  const isSolved = finished && record.tricks.at(-1).scores[side] >= target;
  const lost = steps.length - step;
  const ownLost = seatsOf(record).slice(step).filter((seat) => seat % 2 === side).length;
  const question = `Try another card here? That takes the place of ${isSolved ? "your solution" : `the ${lost} cards that were played from here`}.`;
  if (card === steps[step]) replay.go(step + 1);
  else if (turn % 2 !== side) notice("That hand is the defence's. Press Next to see its card.");
  else if ((!isSolved && ownLost < 2) || mayDiscard(question)) page.change((kept) => [...kept.slice(0, step), card]);
}

// Back to the latest card that was a choice of the person's.
function undone(steps) {
  const { record, side } = page.state;
  const latest = seatsOf(record).findLastIndex((seat, step) => seat % 2 === side && record.legal[step].length > 1);
  return steps.slice(0, Math.max(latest, 0));
}

// An answer is shown only with the position that it is about.
function status({ finished, steps, record, side, target, at, possible, hint, why }) {
  const points = record.tricks[Math.floor(replay.step / 4) - 1]?.scores[side] ?? 0;
  const isAnswered = replay.step === at;
  if (finished && replay.step === steps.length) {
    return points >= target ? `Solved: you made ${pointsText(points)}.` : `The defence held you to ${points} of ${target}. Undo, or start again.`;
  }
  if (isAnswered && hint) return `Play ${cardText(hint)}. ${withCards(why.at(-1).split(":")[0])}.`;
  if (isAnswered && possible === false) return "The target can no longer be made. Undo a card or more.";
  const whose = replay.turn % 2 === side ? "" : " The defence plays next; press Next to see its card.";
  return `${isAnswered && possible ? "Yes, it can still be made. " : ""}You have ${points} of ${pointsText(target)}.${whose}`;
}

function drawStatus() {
  const { state } = page;
  const hasHint = state.hint && replay.step === state.at;
  byId("status").textContent = status(state);
  fill(replay.tools, hasHint ? element("div", { id: "why", class: "panel" }, state.why.map((text) => element("p", {}, withCards(text)))) : null);
  if (hasHint) replay.annotate({ best: [state.hint] });
}

function show(state) {
  byId("title").textContent = state.title;
  byId("task").textContent = withCards(state.task);
  byId("grade").textContent = state.grade;
  replay.show({ records: [state.record], step: state.at });
}

click("undo", () => page.change(undone));
click("print", () => page.saveBooklet("ending"));
page.start();
