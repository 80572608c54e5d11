// The viewer: finds and opens records, and plays variations on them.
import { GOALS, answerPanel, badgesOf } from "./answers.js";
import { element, fill } from "./cards.js";
import { linkTo, linkedGame } from "./links.js";
import { byId, click, copy, notice } from "./page.js";
import { Place } from "./places.js";
import { Replay } from "./replay.js";
import { ask, cancel, isPending } from "./server.js";
import { applySettings } from "./storage.js";

const MOST_PROBLEMS = 5;
const place = new Place("sessionStorage", "havilering.viewer", "havilering.viewer/1");
const replay = new Replay(byId("replay"), { onchange, onplay: (card) => playOn([card]), onbarred: notice });
const answerBox = element("div", { id: "answer", "aria-live": "polite" });
const goalButtons = Object.entries(GOALS).map(([goal, { button }]) => element("button", { onclick: () => analyse(goal) }, button));
const questions = element("div", { class: "bar centred" }, goalButtons);
const rebuilder = element("div", { class: "bar centred" }, element("button", { class: "primary", onclick: rebuild }, "Rebuild into a game"));
const season = () => byId("season").value;
const playedSoFar = () => replay.line.slice(replay.record.given, replay.step);
let served = null; // the first record of the file that the server was started with, as text

const remember = () => place.save({ ...replay.state, link: location.hash, served });

// A question about a position is stale once the position has changed.
function onchange() {
  const { record, step } = replay;
  cancel("position");
  fill(answerBox);
  const tools = record.kind === "play" ? [questions, answerBox] : [rebuilder];
  if (!tools[0].isConnected) fill(replay.tools, tools);
  for (const button of goalButtons) button.disabled = step === record.hands?.flat().length;
  byId("copy-link").disabled = record.json.format !== "havilering.game/1";
  byId("copied").hidden = true;
  remember();
}

// Cards that the record does not go on with make a variation. The record itself is never changed.
async function playOn(cards, steps = cards.length) {
  const { record, step, line } = replay;
  if (cards.every((card, later) => card === line[step + later])) {
    if (steps === 0) notice("That is how the play on the table goes on. Press Next to see it.");
    return replay.go(step + steps);
  }
  const variation = await ask("follow", { record: record.start, line: [...playedSoFar(), ...cards] }, "position");
  if (!variation) return;
  const wasOnFelt = replay.felt.contains(document.activeElement);
  replay.show({ variation, step: step + steps });
  if (wasOnFelt) replay.felt.querySelector(".playable")?.focus({ preventScroll: true });
}

async function analyse(goal) {
  const answer = await ask("analyse", { record: replay.record.start, line: playedSoFar(), goal }, "position");
  if (!answer) return;
  replay.badges = badgesOf(answer);
  replay.draw();
  fill(answerBox, answerPanel(answer, () => playOn(answer.line, 0).then(() => replay.refocus())));
  answerBox.scrollIntoView({ block: "nearest" });
}

// The game goes into the list after its partition.
async function rebuild() {
  const { records, index, record } = replay;
  const game = await ask("rebuild", { record: record.json, season: season() || "D" }, "position");
  if (game) replay.show({ records: records.toSpliced(index + 1, 0, game), index: index + 1, step: 0 });
}

function closeOpener() {
  byId("opener").open = false;
  if (byId("opener").contains(document.activeElement)) document.activeElement.blur();
  replay.refocus();
}

// The page's first game may come while someone is already pasting their own, so it leaves that panel alone.
function showRecords({ records, problems = [] }, link = "/", isFirstGame = false) {
  if (records.length) {
    history.replaceState(null, "", link);
    replay.open(records);
    if (!(isFirstGame && byId("opener").open)) closeOpener();
  }
  const more = problems.length > MOST_PROBLEMS ? [`and ${problems.length - MOST_PROBLEMS} more`] : [];
  notice([...problems.slice(0, MOST_PROBLEMS), ...more].join("\n"), true);
}

const mayReplace = () => !replay.variation || confirm("This replaces the open game, and your variation of it. Go on?");

async function showGame(name, question, isFirstGame = false) {
  const game = await ask(name, question, "records");
  if (game) showRecords({ records: [game] }, linkTo(game.start, game.tricks.flatMap((trick) => trick.cards)), isFirstGame);
}

function find(isFirstGame = false) {
  const constraints = Object.fromEntries(new FormData(byId("constraints")));
  return showGame("solve", { season: season() || "D", ...constraints }, isFirstGame);
}

async function open(blob) {
  const answer = await ask(`open?${new URLSearchParams({ season: season(), name: blob.name ?? "" })}`, blob, "records");
  if (answer) showRecords(answer);
}

function openLink() {
  try {
    showGame("follow", linkedGame(location.hash));
  } catch {
    notice("This link's house rules are damaged.", true);
  }
}

async function start() {
  const opened = await ask("opened");
  served = opened ? JSON.stringify(opened.records[0].json) : null;
  if (replay.record || isPending("records")) return;
  const kept = place.load();
  const isStillWanted = kept && (location.hash ? kept.link === location.hash : !served || kept.served === served);
  if (isStillWanted) {
    history.replaceState(null, "", `/${kept.link}`);
    replay.show({ records: kept.records, index: kept.index, variation: kept.variation, step: kept.step });
  } else if (location.hash) openLink();
  else if (opened) showRecords(opened);
  else find(true);
}

applySettings();
click("find", () => mayReplace() && find());
click("open", () => mayReplace() && open(new Blob([byId("pasted").value])));
click("copy-link", () => copy(byId("copied"), location.origin + linkTo(replay.record.start, replay.line)));
byId("constraints").addEventListener("submit", (event) => {
  event.preventDefault();
  if (mayReplace()) find();
});
byId("file").addEventListener("change", async ({ target }) => {
  if (target.files.length && mayReplace()) await open(target.files[0]);
  target.value = "";
});
byId("season").addEventListener("change", () => notice("The season is for the next game found or rebuilt, and for files that name none. The open game keeps its own."));
addEventListener("hashchange", () => location.hash && openLink());
start();
