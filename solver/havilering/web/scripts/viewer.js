// The viewer: finds and opens records, and keeps a tree of variations for each.
import { GOALS, annotationsOf, answerPanel } from "./answers.js";
import { cardText, element, fill } from "./cards.js";
import { chosenSeason, constraints } from "./constraints.js";
import { ORIGIN, STANDARD_RULES, linkToRules } from "./house.js";
import { linkToTree, pastedLink, readLink } from "./links.js";
import { byId, click, copy, mayDiscard, notice, onReturn } from "./page.js";
import { Place } from "./places.js";
import { Replay, lineOf } from "./replay.js";
import { ask, isPending } from "./server.js";
import { applySettings } from "./storage.js";
import { addLine, cardsOf, deleteLine, dropLines, isSameRecord, lineWith, merge, nameOfLine, newTree, sharedLength } from "./tree.js";
import { variationsPanel } from "./variations.js";
import { Work } from "./work.js";

const MOST_PROBLEMS = 5;

// Version 1 had one variation, of the record on show.
function fromVersion1({ records, index, variation, step, link, served }) {
  const trees = records.map(newTree);
  Object.assign(trees[index], { step }, variation && { lines: [records[index], variation], on: 1 });
  return { trees, index, link, served };
}

const place = new Place("sessionStorage", "havilering.viewer", "havilering.viewer/2", { "havilering.viewer/1": fromVersion1 });
const work = new Work();
const replay = new Replay(byId("replay"), { onchange, onchoose: showTree, onclose: closeTree, labelOf, onplay: (card) => playOn([card]), onbarred: notice, saved });
const answerBox = element("div", { id: "answer", "aria-live": "polite" });
const linesBox = element("div");
const goalButtons = Object.entries(GOALS).map(([goal, label]) => element("button", { onclick: () => analyse(goal) }, label));
const questions = element("div", { class: "bar centred" }, goalButtons);
const rebuilder = element("div", { class: "bar centred" }, element("button", { class: "primary", onclick: rebuild }, "Rebuild into a game"));

let trees = [];
let index = 0;
let deleted = []; // lines, which earlier addresses in the tab's history still hold
let served = null; // the first record of the file that the server was started with, as text

const tree = () => trees[index];
const playedSoFar = () => replay.line.slice(replay.record.given, replay.step);
const season = () => byId("season").value;

// A file can be opened again, but pasted text, variations and answers may exist nowhere else.
const hasWork = (own) => own.lines.length > 1 || own.isPasted || Object.values(own.answers).some((answers) => Object.keys(answers).length);

function showTree(chosen = index) {
  index = chosen;
  const { lines, main, on, step, marks } = tree();
  const variation = on === main ? null : lines[on];
  replay.show({ records: trees.map((each) => each.lines[each.main]), index, variation, step, players: lines[0].players, marks: on === 0 ? marks : [] });
}

// Games often share a title, so the Record menu also gives their first cards.
function labelOf(record, chosen) {
  const variations = trees[chosen].lines.length - 1;
  const cards = (lineOf(record).length ? lineOf(record) : record.hands[0]).slice(0, 4).map(cardText).join(" ");
  return `${record.title}, ${cards}${variations ? `, ${variations + 1} lines` : ""}`;
}

function closeTree() {
  if (hasWork(tree()) && !mayDiscard(`Close this record, and lose ${tree().lines.length > 1 ? "its variations" : "the work on it"}?`)) return;
  deleted.push(...tree().lines.map((_, line) => nameOfLine(tree(), line)).slice(1));
  trees.splice(index, 1);
  showTree(Math.min(index, trees.length - 1));
}

function saved() {
  return { rules: STANDARD_RULES, ...replay.record.json, viewer: linkToTree(tree()) };
}

function remember() {
  const link = linkToTree(tree());
  try {
    history.replaceState({ wasShown: true }, "", link);
  } catch {
    // Some browsers refuse very many changes in a row. The next one catches up.
  }
  place.save({ trees, index, link: link.slice(1), served, deleted });
}

function changeTree(change) {
  change(tree());
  showTree();
}

const LINE_ACTIONS = {
  onchoose: (line, branch) => changeTree((own) => {
    const left = sharedLength(cardsOf(own, own.on), cardsOf(own, line));
    Object.assign(own, { on: line, step: line === own.main ? Math.min(own.step, left) : branch + 1 });
  }),
  onpromote: (line) => changeTree((own) => (own.main = line)),
  ondelete: (line) => mayDiscard("Delete this line?") && changeTree((own) => {
    deleted.push(nameOfLine(own, line));
    deleteLine(own, line);
  }),
};

function drawAnswers() {
  const answers = Object.values(tree().answers[playedSoFar().join("")] ?? {}).toReversed();
  const follow = (answer) => playOn(answer.line, 0).then(() => replay.refocus());
  const close = (answer) => changeTree((own) => delete own.answers[playedSoFar().join("")][answer.goal]);
  fill(answerBox, answers.map((answer) => answerPanel(answer, replay.nameOf(answer.seat), () => follow(answer), () => close(answer))));
  if (answers.length) replay.annotate(annotationsOf(answers[0]));
}

function onchange() {
  const { record, step } = replay;
  const tools = record.kind === "play" ? [questions, answerBox, linesBox] : [rebuilder];
  if (!tools[0].isConnected) fill(replay.tools, tools);
  if (record.kind === "play") {
    tree().step = step;
    for (const button of goalButtons) button.disabled = step === record.hands.flat().length;
    fill(linesBox, variationsPanel(tree(), LINE_ACTIONS));
    drawAnswers();
  }
  linkToRules(record.json.rules ?? STANDARD_RULES);
  byId("copy-link").disabled = false;
  byId("copied").hidden = true;
  remember();
}

// Cards that no line goes on with make a new one. It is kept even if the person has moved on before the server answers.
function playOn(cards, steps = cards.length) {
  const own = tree();
  const { record, step } = replay;
  const whole = [...replay.line.slice(0, step), ...cards];
  const question = { record: record.start, line: whole.slice(record.given), players: own.lines[0].players };
  const before = own.on;
  return work.change(() => (lineWith(own, whole) === undefined ? ask("follow", question) : null), (line) => {
    const on = line ? addLine(own, line) : lineWith(own, whole);
    deleted = deleted.filter((name) => !name.startsWith(nameOfLine(own, on))); // it has been played again
    if (own.on === before && own.step === step) Object.assign(own, { on, step: step + steps });
    if (on === before && !line && steps === 0) notice("That is how this line goes on. Press Next to see it.");
    showTree();
  });
}

// An answer stays with its position, the latest last. Each question has a channel of its own, so that none cancels another.
async function analyse(goal) {
  const [own, line] = [tree(), playedSoFar()];
  const question = { record: replay.record.start, line, goal, players: own.lines[0].players };
  const channel = JSON.stringify(question);
  const answer = !isPending(channel) && await ask("analyse", question, channel);
  if (!answer) return;
  const { [goal]: replaced, ...others } = own.answers[line.join("")] ?? {};
  own.answers[line.join("")] = { ...others, [goal]: answer };
  if (replay.record.kind === "play") drawAnswers();
  answerBox.firstElementChild?.scrollIntoView({ block: "nearest" });
  remember();
}

// The game goes into the list after its partition.
function rebuild() {
  const own = tree();
  const question = { record: own.lines[0].json, season: season(), ...constraints() };
  work.change(() => ask("rebuild", question), (game) => {
    const same = trees.find((each) => isSameRecord(each, newTree(game)));
    if (!same) trees.splice(trees.indexOf(own) + 1, 0, newTree(game));
    showTree(same ? trees.indexOf(same) : trees.indexOf(own) + 1);
  });
}

// New records come first. Those that `stays` lets go are closed, unless there is work on them. One that is open already
// keeps its own. Each opening is an entry in the tab's history, so that Back undoes it.
function showTrees(opened, { problems = [], stays = () => false, isFirstGame = false, isInHistory = false } = {}) {
  let kept = trees.filter((each) => hasWork(each) || stays(each));
  if (opened.length) {
    if (replay.record && !isInHistory) history.pushState(null, "");
    const known = isInHistory && kept.find((other) => isSameRecord(opened[0], other));
    const merged = opened.map((each) => {
      const same = kept.find((other) => isSameRecord(each, other));
      if (!known) kept = kept.filter((other) => other !== same);
      return same ? merge(same, each) : each;
    });
    trees = known ? kept : [...merged, ...kept];
    showTree(trees.indexOf(merged[0]));
    if (!(isFirstGame && byId("opener").open)) closeOpener(); // someone may already be pasting their own
  }
  const more = problems.length > MOST_PROBLEMS ? [`and ${problems.length - MOST_PROBLEMS} more`] : [];
  if (problems.length) notice([...problems.slice(0, MOST_PROBLEMS), ...more].join("\n"), true);
  else if (kept.some(hasWork) && !isInHistory) notice("Your earlier work is kept, in the Record menu.");
}

function closeOpener() {
  byId("opener").open = false;
  if (byId("opener").contains(document.activeElement)) document.activeElement.blur();
  replay.refocus();
}

const damaged = (why) => `This link is damaged: ${why}.`;

// The tree of a link; or undefined, once its problem has been shown.
async function linkedTree(link) {
  let linked;
  try {
    linked = readLink(link);
  } catch (error) {
    return void notice(damaged(error.message), true);
  }
  const { record, line, players, others = [], main = 0, on = 0, step = 0, marks = [] } = linked;
  const lines = [];
  for (const question of [{ record, line, players }, ...others.map((other) => ({ record, line: other, players }))]) {
    lines.push(await ask(line ? "follow" : "show", question, "records", damaged));
    if (!lines.at(-1)) return undefined;
  }
  return { ...newTree(lines[0]), lines, main, on, step, marks };
}

async function openLink(link = location.hash) {
  const isInHistory = link === location.hash;
  const isFromHistory = isInHistory && history.state?.wasShown;
  const linked = await linkedTree(link);
  if (linked && isFromHistory) dropLines(linked, deleted);
  if (linked) showTrees([{ ...linked, isFound: isFromHistory }], { stays: (other) => isFromHistory || !other.isFound, isInHistory });
  else if (replay.record) remember();
}

// A download holds the link to its tree, which counts unless the file has been edited since.
async function showFile({ records, problems }, isPasted = false) {
  const opened = [];
  for (const record of records) {
    const linked = record.link && await linkedTree(record.link);
    const shape = (shown) => JSON.stringify([shown.start, lineOf(shown)]);
    const isTrue = linked && shape(linked.lines[linked.on]) === shape(record);
    if (record.link && !isTrue) problems.push("A record was changed after the viewer saved it, so it is open without its variations.");
    opened.push({ ...(isTrue ? linked : newTree(record)), isPasted });
  }
  showTrees(opened, { problems });
}

async function find(isFirstGame = false) {
  const game = await ask("solve", { season: season(), ...constraints() }, "records");
  if (game) showTrees([{ ...newTree(game), isFound: true }], { stays: (other) => !other.isFound, isFirstGame });
}

async function open(blob) {
  const answer = await ask(`open?${new URLSearchParams({ season: chosenSeason, name: blob.name ?? "" })}`, blob, "records");
  if (answer) await showFile(answer, !blob.name);
}

// The kept trees are taken up before any request, so that nothing opened meanwhile can overwrite them.
async function start() {
  const kept = place.load();
  ({ trees = [], deleted = [] } = kept ?? {});
  const opened = await ask("opened");
  served = opened ? JSON.stringify(opened.records[0].json) : null;
  if (replay.record || isPending("records")) return;
  if (kept && (location.hash ? kept.link === location.hash : !served || kept.served === served)) showTree(kept.index);
  else if (location.hash) openLink();
  else if (opened) showFile(opened);
  else find(true);
}

applySettings();
click("find", () => find());
click("open", () => {
  const text = byId("pasted").value;
  return pastedLink(text) ? openLink(pastedLink(text)) : open(new Blob([text]));
});
click("copy-link", () => copy(byId("copied"), ORIGIN + linkToTree(tree())));
byId("constraints").addEventListener("submit", (event) => {
  event.preventDefault();
  find();
});
byId("file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await open(target.files[0]);
  target.value = "";
});
byId("season").addEventListener("change", () => {
  notice("The season is for the next game found or rebuilt, and for files that name none. The open game keeps its own.");
});
addEventListener("hashchange", () => location.hash && openLink());
onReturn(() => {
  const kept = place.load();
  if (!kept?.trees.length) return;
  work.abandon();
  ({ trees, deleted = [] } = kept);
  showTree(kept.index);
});
start();
