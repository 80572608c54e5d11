// Everything kept in the browser is one versioned object, and a backup is that object as text.

const KEY = "havilering";
const FORMAT = "havilering.browser/2";
export const LEVELS = ["easy", "standard", "expert"];
const DAYS_KEPT = 7;
const MATCHES_REMEMBERED = 2000;

const oneOf = (...choices) => (value) => choices.includes(value);
const count = (value) => Number.isSafeInteger(value) && value >= 0;
const orNull = (shape) => (value) => value === null || !misfit(value, shape);
const listOf = (shape) => (value) => Array.isArray(value) && value.every((item) => !misfit(item, shape));
const matching = (pattern) => (value) => typeof value === "string" && pattern.test(value);
const DATE = (value) => typeof value === "string" && new Date(value).toJSON()?.slice(0, 10) === value;
const OPTIONS = { opponents: oneOf(...LEVELS), partner: oneOf(...LEVELS), season: oneOf(..."DHSC"), style: oneOf("random", "whist", "manille") };
const RECORD = (record) => !misfit(record, { played: count, won: count }) && record.won <= record.played;
const MATCH = {
  options: { ...OPTIONS, deal: count, finish: oneOf("trick", "hand") },
  date: orNull(DATE),
  moves: listOf(listOf(matching(/^[2-9TJQKA][DHSC]$/))),
};
const SHAPE = {
  settings: {
    deck: oneOf("classic", "bold"),
    colours: oneOf("four", "two"),
    size: oneOf("small", "medium", "large"),
    speed: oneOf("slow", "normal", "fast", "instant"),
    options: OPTIONS,
  },
  game: orNull(MATCH),
  finished: orNull({ ...MATCH, us: count, them: count }),
  counted: listOf(matching(/^\d+ \w+$/)), // the deal number and level of each match in the statistics
  statistics: {
    played: count,
    won: count,
    levels: Object.fromEntries(LEVELS.map((level) => [level, RECORD])),
    bestScore: count,
    streak: count,
    bestStreak: count,
    days: listOf({ date: DATE, won: oneOf(true, false), us: count, them: count }),
  },
};

// The path of the first value that does not fit the shape, if there is one.
function misfit(value, shape, path = "it") {
  if (typeof shape === "function") return shape(value) ? null : path;
  if (value === null || typeof value !== "object") return path;
  const prefix = path === "it" ? "" : `${path}.`;
  return Object.entries(shape).map(([key, inner]) => misfit(value[key], inner, prefix + key)).find(Boolean) ?? null;
}

// The same for values that fit their shapes, but not one another.
function contradiction({ played, won, levels, streak, bestStreak }) {
  const unknown = Object.keys(levels).find((level) => !LEVELS.includes(level));
  if (unknown !== undefined) return `statistics.levels.${unknown}`;
  if (won > played) return "statistics.won";
  return streak > bestStreak || bestStreak > won ? "statistics.bestStreak" : null;
}

const fresh = () => ({
  format: FORMAT,
  settings: {
    deck: "classic", colours: "four", size: "medium", speed: "normal",
    options: { opponents: "standard", partner: "standard", season: "D", style: "random" },
  },
  game: null,
  finished: null,
  counted: [],
  statistics: {
    played: 0, won: 0, bestScore: 0, streak: 0, bestStreak: 0, days: [],
    levels: Object.fromEntries(LEVELS.map((level) => [level, { played: 0, won: 0 }])),
  },
});

// A match of version 1 goes on under the rule that it began with.
function fromVersion1(kept) {
  const game = kept.game?.options ? { ...kept.game, options: { ...kept.game.options, finish: "hand" } } : kept.game;
  return { ...kept, format: FORMAT, game, finished: null, counted: [] };
}

function parseKept(text) {
  let kept;
  try {
    kept = JSON.parse(text.trim());
  } catch {
    throw new Error("it is not a whole backup text");
  }
  if (!/^havilering\.browser\/\d+$/.test(kept?.format)) throw new Error("it is not a Havilering backup");
  if (kept.format === "havilering.browser/1") kept = fromVersion1(kept);
  if (kept.format !== FORMAT) throw new Error(`its format, ${kept.format}, is newer than this release reads`);
  const path = misfit(kept, SHAPE);
  if (path) throw new Error(`${path} is missing or wrong`);
  return kept;
}

export function parseBackup(text) {
  const kept = parseKept(text);
  const path = contradiction(kept.statistics);
  if (path) throw new Error(`${path} cannot be right`);
  return kept;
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

// A deal counts once against each level, however often it is replayed, and in whichever tab.
export function recordMatch(kept, { options, date, us, them }) {
  const { statistics } = kept;
  const level = options.opponents;
  const key = `${options.deal} ${level}`;
  if (kept.counted.includes(key)) return;
  kept.counted = [...kept.counted, key].slice(-MATCHES_REMEMBERED);
  const won = us > them;
  for (const record of [statistics, statistics.levels[level]]) {
    record.played += 1;
    record.won += won;
  }
  statistics.bestScore = Math.max(statistics.bestScore, us);
  statistics.streak = won ? statistics.streak + 1 : 0;
  statistics.bestStreak = Math.max(statistics.bestStreak, statistics.streak);
  if (date && !statistics.days.some((day) => day.date === date)) {
    statistics.days = [...statistics.days, { date, won, us, them }].sort((a, b) => b.date.localeCompare(a.date)).slice(0, DAYS_KEPT);
  }
}

export function applySettings() {
  const { deck, colours, size } = load().settings;
  Object.assign(document.documentElement.dataset, { deck, colours, size });
}
