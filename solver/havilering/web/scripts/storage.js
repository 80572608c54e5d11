// The table's settings, matches and statistics, as one versioned object in the browser.
//
// Each set of rules has one match in progress and one finished. The latest of each are `game` and `finished`, and those
// of other rules are under the same two names in `others`.
import { STANDARD_RULES, isSameRules } from "./house.js";

const KEY = "havilering";
const FORMAT = "havilering.browser/4";
export const LEVELS = ["easy", "standard", "expert", "master"];
const STANDARD_TARGET = 121;
const DAYS_KEPT = 7;
const MATCHES_REMEMBERED = 2000;

const oneOf = (...choices) => (value) => choices.includes(value);
const count = (value) => Number.isSafeInteger(value) && value >= 0;
const orNull = (shape) => (value) => value === null || !misfit(value, shape);
const listOf = (shape) => (value) => Array.isArray(value) && value.every((item) => !misfit(item, shape));
const matching = (pattern) => (value) => typeof value === "string" && pattern.test(value);
const DATE = (value) => typeof value === "string" && new Date(value).toJSON()?.slice(0, 10) === value;
export const isTable = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const tableOf = (isKey, shape) => (value) => isTable(value) && Object.entries(value).every(([key, item]) => isKey(key) && !misfit(item, shape));
const LEVEL = (value) => LEVELS.includes(value) || matching(/^trained_[0-9a-f]{8}$/)(value);
const OPTIONS = { opponents: LEVEL, partner: LEVEL, season: oneOf(..."DHSC"), style: oneOf("random", "whist", "manille") };
const RECORD = (record) => !misfit(record, { played: count, won: count }) && record.won <= record.played;
const MATCH = {
  options: { ...OPTIONS, deal: count, finish: oneOf("trick", "hand"), rules: isTable },
  date: orNull(DATE),
  moves: listOf(listOf(matching(/^[2-9TJQKA][DHSC]$/))),
};
const STATISTICS = {
  played: count,
  won: count,
  levels: tableOf(LEVEL, RECORD),
  bestScore: count,
  streak: count,
  bestStreak: count,
  days: listOf({ date: DATE, won: oneOf(true, false), us: count, them: count }),
};
const COUNTED = listOf(matching(/^\d+\/\w+\/\w+$/)); // the deal number, level and dealing of each match in the statistics
const FINISHED = { ...MATCH, us: count, them: count };
const SHAPE = {
  settings: {
    deck: oneOf("classic", "bold"),
    colours: oneOf("four", "two"),
    size: oneOf("small", "medium", "large"),
    speed: oneOf("slow", "normal", "fast", "instant"),
    options: OPTIONS,
  },
  game: orNull(MATCH),
  finished: orNull(FINISHED),
  others: { game: listOf(MATCH), finished: listOf(FINISHED) },
  revealed: listOf(matching(/./)), // the hands whose cards have all been shown
  counted: COUNTED,
  statistics: STATISTICS,
  variants: listOf({ rules: isTable, house: matching(/./), counted: COUNTED, statistics: STATISTICS }), // the same two for house rules
};

// The path of the first value that does not fit the shape, if there is one.
function misfit(value, shape, path = "it") {
  if (typeof shape === "function") return shape(value) ? null : path;
  if (value === null || typeof value !== "object") return path;
  const prefix = path === "it" ? "" : `${path}.`;
  return Object.entries(shape).map(([key, inner]) => misfit(value[key], inner, prefix + key)).find(Boolean) ?? null;
}

// The same for values that fit their shapes, but not one another.
function contradiction({ rules = STANDARD_RULES, counted, statistics: { played, won, levels, bestScore, streak, bestStreak, days } }) {
  const total = (key) => Object.values(levels).reduce((sum, record) => sum + record[key], 0);
  if (won > played) return "statistics.won";
  if (total("played") !== played || total("won") !== won) return "statistics.levels";
  if (streak > bestStreak || bestStreak > won || (won > 0 && bestStreak === 0)) return "statistics.bestStreak";
  // A day's score may be above the best, since its cards may have counted on an earlier day.
  if ((played === 0 && bestScore > 0) || (won > 0 && bestScore < (rules.target ?? STANDARD_TARGET))) return "statistics.bestScore";
  if (counted.length > played || new Set(counted).size < counted.length) return "counted";
  const isWrong = (day) => day.won !== day.us > day.them || played === 0;
  return days.some(isWrong) || new Set(days.map((day) => day.date)).size < days.length ? "statistics.days" : null;
}

const noStatistics = () => ({ played: 0, won: 0, bestScore: 0, streak: 0, bestStreak: 0, days: [], levels: {} });

const fresh = () => ({
  format: FORMAT,
  settings: {
    deck: "classic", colours: "four", size: "medium", speed: "normal",
    options: { opponents: "standard", partner: "standard", season: "D", style: "random" },
  },
  game: null,
  finished: null,
  others: { game: [], finished: [] },
  revealed: [],
  counted: [],
  statistics: noStatistics(),
  variants: [],
});

// A match of version 1 goes on under the rule that it began with.
function fromVersion1(kept) {
  const game = kept.game?.options ? { ...kept.game, options: { ...kept.game.options, finish: "hand" } } : kept.game;
  return { ...kept, format: "havilering.browser/2", game, finished: null, counted: [] };
}

// Version 2 had only the standard rules, and did not say how a counted match was dealt. Only the last one still shows that.
function fromVersion2(kept) {
  const withRules = (match) => (match?.options ? { ...match, options: { ...match.options, rules: STANDARD_RULES } } : match);
  const withStyle = (key) => {
    const [, deal, level] = /^(\d+) ?(\w+)$/.exec(key) ?? [];
    const last = kept.finished?.options;
    return `${deal}/${level}/${String(last?.deal) === deal && last.opponents === level ? last.style : "random"}`;
  };
  const counted = Array.isArray(kept.counted) ? kept.counted.map(withStyle) : null;
  return { ...kept, format: "havilering.browser/3", game: withRules(kept.game), finished: withRules(kept.finished), counted, variants: [] };
}

// Version 3 kept one match, whatever its rules.
const fromVersion3 = (kept) => ({ ...kept, format: FORMAT, others: { game: [], finished: [] }, revealed: [] });

function parseKept(text) {
  let kept;
  try {
    kept = JSON.parse(text.trim());
  } catch {
    throw new Error("it is not a whole backup text");
  }
  if (!/^havilering\.browser\/\d+$/.test(kept?.format)) throw new Error("it is not a Havilering backup");
  if (kept.format === "havilering.browser/1") kept = fromVersion1(kept);
  if (kept.format === "havilering.browser/2") kept = fromVersion2(kept);
  if (kept.format === "havilering.browser/3") kept = fromVersion3(kept);
  if (kept.format !== FORMAT) throw new Error(`its format, ${kept.format}, is newer than this release reads`);
  const path = misfit(kept, SHAPE);
  if (path) throw new Error(`${path} is missing or wrong`);
  return kept;
}

// It has no spaces, so that mail can break its lines anywhere.
export const backupText = (puzzles) => JSON.stringify({ ...load(), puzzles }).replaceAll(" ", "\\u0020");

// What is kept, and the work on puzzles if the backup has any.
export function parseBackup(text) {
  const { puzzles, ...kept } = parseKept(text.replace(/\s*[\r\n]\s*/g, ""));
  const path = [kept, ...kept.variants].map(contradiction).find(Boolean);
  if (path) throw new Error(`${path} cannot be right`);
  if (puzzles !== undefined && misfit(puzzles, { latest: isTable, attempts: isTable })) throw new Error("puzzles is wrong");
  return { kept, puzzles };
}

let inMemory = fresh();
export let isKept = true;

// Read afresh each time, since another tab may have written. What cannot be read is left as it is.
export function load() {
  try {
    const text = isKept && localStorage.getItem(KEY);
    if (text) inMemory = parseKept(text);
  } catch {
    isKept = false;
  }
  return inMemory;
}

export function replace(kept) {
  inMemory = kept;
  try {
    localStorage.setItem(KEY, JSON.stringify(kept));
    isKept = true;
  } catch {
    isKept = false;
  }
}

export function update(change) {
  change(load());
  if (isKept) replace(inMemory);
}

// The part of what is kept that holds the statistics under some rules, if there is one yet.
function recordsFor(kept, rules) {
  return isSameRules(rules, STANDARD_RULES) ? kept : kept.variants.find((variant) => isSameRules(variant.rules, rules));
}

// `slot` is "game" or "finished". The latest comes first.
export const matchesIn = (kept, slot) => [kept[slot], ...kept.others[slot]].filter(Boolean);
export const matchFor = (kept, slot, rules) => matchesIn(kept, slot).find((match) => isSameRules(match.options.rules, rules)) ?? null;

// With null, the slot of those rules is emptied.
export function keepMatch(kept, slot, rules, match) {
  const others = matchesIn(kept, slot).filter((other) => !isSameRules(other.options.rules, rules));
  [kept[slot] = null, ...kept.others[slot]] = [match, ...others].filter(Boolean);
}

const revealedAs = ({ options, moves }) => `${options.deal}/${options.style}/${moves.length}/${JSON.stringify(options.rules)}`;
export const isRevealed = (kept, match) => kept.revealed.includes(revealedAs(match));

export const hasRevealedAHand = (kept, { deal, style, rules }) =>
  kept.revealed.some((name) => name.startsWith(`${deal}/${style}/`) && name.endsWith(`/${JSON.stringify(rules)}`));

export function noteRevealed(kept, match) {
  if (!isRevealed(kept, match)) kept.revealed = [...kept.revealed, revealedAs(match)].slice(-MATCHES_REMEMBERED);
}

const countedAs = ({ deal, opponents, style }) => `${deal}/${opponents}/${style}`;

// The same cards count once against each level, however often they are replayed, and in whichever tab.
export const isCounted = (kept, options) => recordsFor(kept, options.rules)?.counted.includes(countedAs(options)) ?? false;

// `house` is its rules in words.
export function recordMatch(kept, { options, date, us, them }, house) {
  if (!recordsFor(kept, options.rules)) kept.variants.push({ rules: options.rules, house, counted: [], statistics: noStatistics() });
  const records = recordsFor(kept, options.rules);
  if (house) records.house = house;
  const { statistics } = records;
  const won = us > them;
  if (date && !statistics.days.some((day) => day.date === date)) {
    statistics.days = [...statistics.days, { date, won, us, them }].sort((a, b) => b.date.localeCompare(a.date)).slice(0, DAYS_KEPT);
  }
  if (isCounted(kept, options)) return;

  records.counted = [...records.counted, countedAs(options)].slice(-MATCHES_REMEMBERED);
  statistics.levels[options.opponents] ??= { played: 0, won: 0 };
  for (const record of [statistics, statistics.levels[options.opponents]]) {
    record.played += 1;
    record.won += won;
  }
  statistics.bestScore = Math.max(statistics.bestScore, us);
  statistics.streak = won ? statistics.streak + 1 : 0;
  statistics.bestStreak = Math.max(statistics.bestStreak, statistics.streak);
}

export function applySettings() {
  const { deck, colours, size } = load().settings;
  Object.assign(document.documentElement.dataset, { deck, colours, size });
}
