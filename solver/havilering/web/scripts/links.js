// What the viewer shows, as a link. It is all in the fragment, so it works on any machine that serves the pages.
//
// Version 1 has no `v`, and only a whole deal and one line. Version 2 ends with `step`, so a link that is cut short shows.
// Every link that we make names its rules. An older one that names none follows the server's.
import { STANDARD_RULES } from "./house.js";
import { cardsOf } from "./tree.js";

const VERSION = "2";
const ORIGIN = ["number", "hand", "style"];
const joined = (groups) => groups.map((cards) => cards.join("")).join("-");
const cards = (text = "") => text.match(/..?/g) ?? [];
const groups = (text = "") => text.split("-").map(cards);
const asJson = (value) => (value ? JSON.stringify(value) : undefined);

function linkOf(fields) {
  return `/#${new URLSearchParams(Object.entries({ v: VERSION, ...fields }).filter(([, value]) => value !== undefined))}`;
}

// `marks` are reviewed cards, each with its loss, the better card, and perhaps a reason and its cost in words.
export function linkTo(start, line, { players, marks = [], others = [], main = 0, on = 0, step = 0 } = {}) {
  return linkOf({
    season: start.seasonal_suit, dealer: start.dealer, hands: joined(start.hands), line: line.join(""),
    leader: start.leader, trick: start.trick?.join(""), ...Object.fromEntries(ORIGIN.map((key) => [key, start[key]])),
    rules: asJson(start.rules ?? STANDARD_RULES), players: asJson(players), marks: asJson(marks.length && marks),
    ...(others.length && { lines: joined(others), main, on }), step,
  });
}

export function linkToTree(tree) {
  const [record] = tree.lines;
  if (record.kind === "partition") return linkOf({ tricks: joined(record.json.tricks), ranks: record.json.ranks, rules: asJson(record.json.rules ?? STANDARD_RULES), step: 0 });
  const [line, ...others] = tree.lines.map((_, index) => cardsOf(tree, index).slice(record.given));
  return linkTo(record.start, line, { ...tree, players: record.players, others });
}

// A link as it is pasted, perhaps broken into lines by mail; or null, for any other text.
export function pastedLink(text) {
  const joinedUp = text.replace(/\s/g, "").replace(/^<(.*)>$/, "$1");
  return /^(https?:\/\/[^/#]*|[\w.]+:\d+)?\/?#(v|season|hands|tricks)=/.test(joinedUp) ? joinedUp : null;
}

// What a link holds. It throws if that is plainly damaged; the server checks the cards.
export function readLink(link) {
  const fields = Object.fromEntries(new URLSearchParams(link.slice(link.indexOf("#") + 1)));
  if (fields.v && fields.v !== VERSION) throw new Error("it is of a version that this release does not read");
  if (fields.v && !fields.step) throw new Error("its end is missing");
  const parsed = (key) => {
    try {
      return key in fields ? JSON.parse(fields[key]) : undefined;
    } catch {
      throw new Error(`its ${key} cannot be read`);
    }
  };
  if (fields.tricks) return { record: { format: "havilering.partition/1", tricks: groups(fields.tricks), ranks: fields.ranks, rules: parsed("rules") } };

  const missing = ["season", "dealer", "hands"].find((key) => !fields[key]);
  if (missing) throw new Error(`it names no ${missing}`);
  const others = "lines" in fields ? groups(fields.lines) : [];
  const [main, on, step] = ["main", "on", "step"].map((key) => Number(fields[key] ?? 0));
  const marks = parsed("marks") ?? [];
  const isMark = (mark) => Array.isArray(mark) && /^[2-9TJQKA][DHSC]$/.test(mark[2]) && Number.isFinite(mark[1]);
  if (![main, on, step].every((each) => Number.isInteger(each) && each >= 0) || Math.max(main, on) > others.length) throw new Error("it points to no line");
  if (!Array.isArray(marks) || !marks.every(isMark)) throw new Error("its marks cannot be read");
  const record = {
    format: "havilering.deal/1", seasonal_suit: fields.season, dealer: fields.dealer, hands: groups(fields.hands), leader: fields.leader,
    trick: cards(fields.trick), rules: parsed("rules"), ...Object.fromEntries(ORIGIN.map((key) => [key, fields[key]])),
  };
  return { record, line: cards(fields.line), players: parsed("players"), others, main, on, step, marks };
}
