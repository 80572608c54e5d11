// The puzzle as it is printed: a sheet to fill in, and a solution on a page of its own.
import { cardChip, element, fill } from "./cards.js";
import { byId } from "./page.js";

const SEATS = [0, 1, 2, 3];

function grid(rows) {
  const columns = ["Trick", "Led by", ...SEATS.map((seat) => `Seat ${seat}`), "Won by"];
  return element("table", {}, element("tr", {}, columns.map((name) => element("th", {}, name))),
    rows.map((cells, index) => element("tr", {}, [index + 1, ...cells].map((cell) => element("td", {}, cell)))));
}

const solvedRow = ({ cards, seats, winner }) => [seats[0], ...SEATS.map((seat) => cardChip(cards[seats.indexOf(seat)])), winner];

export function drawSheet(number, { tricks, rules, solution }) {
  fill(byId("sheet"),
    element("section", {}, element("h2", {}, `Havilering puzzle ${number}`), element("p", {}, byId("task").textContent),
      element("ul", {}, rules.map((sentence) => element("li", {}, sentence))),
      element("div", { class: "groups" }, tricks.map((trick) => element("div", {}, trick.map((card) => cardChip(card))))),
      grid(tricks.map(() => Array(6).fill("")))),
    element("section", { id: "solution" }, element("h2", {}, `A solution to puzzle ${number}`), grid(solution.map(solvedRow))));
}
