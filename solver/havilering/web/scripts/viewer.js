import { cardChip, element, fill } from "./cards.js";
import { Replay } from "./replay.js";
import { ask, byId, notice } from "./server.js";
import { applySettings } from "./storage.js";

const GOALS = { min: "Least total", max: "Greatest total" };
const replay = new Replay(byId("replay"), offerTools);
const answerBox = element("div", { id: "answer", "aria-live": "polite" });
const questions = element("div", { class: "bar centred" },
  Object.entries(GOALS).map(([goal, name]) => element("button", { onclick: () => analyse(goal) }, `${name} from here`)));
const season = () => byId("season").value;
const span = (lower, upper) => (lower === upper ? `${lower}` : `${lower} to ${upper}`);
let latest = 0;

function offerTools() {
  fill(answerBox);
  if (replay.record.kind !== "play") {
    fill(replay.tools, element("div", { class: "bar centred" }, element("button", { class: "primary", onclick: rebuild }, "Rebuild into a game")));
  } else if (!questions.isConnected) {
    fill(replay.tools, questions, answerBox);
  }
}

async function analyse(goal) {
  const { record, step } = replay;
  const line = replay.line.slice(record.given, step);
  const answer = await ask("analyse", { record: record.json, line, goal });
  if (!answer || record !== replay.record || step !== replay.step) return;
  const { scored, lower, upper } = answer;
  const cards = Object.entries(answer.cards);
  const follow = async () => {
    const followed = await ask("follow", { record: record.json, line: [...line, ...answer.line] });
    if (followed) replay.show(followed, step);
  };
  replay.badges = Object.fromEntries(cards.filter(([, [low, high]]) => low === high).map(([card, [low]]) => [card, scored + low]));
  replay.draw();
  fill(answerBox, element("div", { class: "panel" },
    element("h2", {}, `${GOALS[goal]}: ${span(scored + lower, scored + upper)} (${lower === upper ? "proven" : "stopped at the time limit"})`),
    element("p", { class: "quiet" }, `${scored} scored and ${span(lower, upper)} to come. The total if seat ${answer.seat} now plays:`),
    element("div", { class: "bar" }, cards.map(([card, [low, high]]) => element("span", {}, cardChip(card), ` ${span(scored + low, scored + high)}`))),
    element("button", { onclick: follow }, "Follow the best line")));
}

// Only the latest request may change what is shown.
async function showRecords(request) {
  const mine = ++latest;
  const answer = await request;
  if (!answer || mine !== latest) return;
  const { records, problems } = answer.records ? answer : { records: [answer], problems: [] };
  if (records.length) {
    replay.open(records);
    byId("opener").open = false;
  }
  notice(problems.slice(0, 5).join("\n") + (problems.length > 5 ? `\nand ${problems.length - 5} more` : ""), true);
}

const rebuild = () => showRecords(ask("rebuild", { record: replay.record.json, season: season() || "D" }));
const find = () => showRecords(ask("solve", { season: season() || "D" }));
const open = (blob) => showRecords(ask(`open?season=${season()}`, blob));

applySettings();
byId("find").addEventListener("click", find);
byId("open").addEventListener("click", () => open(new Blob([byId("pasted").value])));
byId("file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await open(target.files[0]);
  target.value = "";
});
const opened = await ask("opened");
if (!latest) await (opened ? showRecords(opened) : find());
