// A record and every line that has been played from its start. It is plain data, so that it can be stored.
//
// `lines` are as the server describes them. The first is the record's own, `main` is the main line, and `on` the one shown.
import { lineOf } from "./replay.js";

export const newTree = (record) => ({ lines: [record], main: 0, on: 0, step: 0, marks: [], answers: {} });

export const cardsOf = (tree, index) => lineOf(tree.lines[index]);

export function sharedLength(first, second) {
  const parting = first.findIndex((card, step) => card !== second[step]);
  return parting < 0 ? first.length : parting;
}

// The line that begins with these cards, if there is one: the main line before any other, and then the one shown.
export function lineWith(tree, cards) {
  const indices = [tree.main, tree.on, ...tree.lines.keys()];
  return indices.find((index) => sharedLength(cards, cardsOf(tree, index)) === cards.length);
}

// A line that only goes on from the end of another takes its place, unless that is the record's own.
export function addLine(tree, line) {
  const cards = lineOf(line);
  const known = lineWith(tree, cards);
  if (known !== undefined) return known;
  const shorter = tree.lines.findIndex((_, index) => index > 0 && sharedLength(cardsOf(tree, index), cards) === cardsOf(tree, index).length);
  const index = shorter < 0 ? tree.lines.length : shorter;
  tree.lines[index] = line;
  return index;
}

export function deleteLine(tree, index) {
  const shown = cardsOf(tree, tree.on);
  const after = (other, instead) => (other === index ? instead : other - (other > index));
  tree.lines.splice(index, 1);
  tree.main = after(tree.main, 0);
  tree.on = after(tree.on, tree.main);
  tree.step = Math.min(tree.step, sharedLength(shown, cardsOf(tree, tree.on)));
}

// The lines in reading order, each under the one that it leaves last: its index, its depth, and where it branches.
export function outline(tree) {
  const rows = [{ index: tree.main, depth: 0, branch: 0, children: [] }];
  for (const index of tree.lines.keys()) {
    if (index === tree.main) continue;
    const shared = (row) => sharedLength(cardsOf(tree, index), cardsOf(tree, row.index));
    const parent = rows.reduce((best, row) => (shared(row) > shared(best) ? row : best));
    rows.push({ index, depth: parent.depth + 1, branch: shared(parent), children: [] });
    parent.children.push(rows.at(-1));
  }
  const flattened = (row) => [row, ...row.children.toSorted((a, b) => a.branch - b.branch).flatMap(flattened)];
  return flattened(rows[0]);
}

const identity = ({ lines: [record] }) => JSON.stringify([record.json.tricks ?? record.start, record.json.rules, record.players, lineOf(record)]);
export const isSameRecord = (one, other) => identity(one) === identity(other);

// Give a tree the lines of another of the same record, and show what that one shows.
export function merge(tree, other) {
  if (tree.lines[0].kind !== "play") return tree;
  const places = other.lines.map((line, index) => (index ? addLine(tree, line) : 0));
  if (other.lines.length > 1) tree.main = places[other.main];
  return Object.assign(tree, { on: places[other.on], step: other.step, marks: other.marks.length ? other.marks : tree.marks });
}

export const nameOfLine = (tree, index) => `${JSON.stringify(tree.lines[0].start)} ${cardsOf(tree, index).join("")}`;

// Delete the variations that have these names, or that later grew into one that has.
export function dropLines(tree, names) {
  for (let index = tree.lines.length - 1; index > 0; index -= 1) {
    if (names.some((name) => name.startsWith(nameOfLine(tree, index)))) deleteLine(tree, index);
  }
}
