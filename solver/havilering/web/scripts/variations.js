// The list of a tree's lines.
import { cardText, element } from "./cards.js";
import { cardsOf, outline } from "./tree.js";

const CARDS_SHOWN = 4;

export function variationsPanel(tree, { onchoose, onpromote, ondelete }) {
  const row = ({ index, depth, branch }) => {
    const cards = cardsOf(tree, index).slice(branch);
    const opening = cards.slice(0, CARDS_SHOWN).map(cardText).join(" ") + (cards.length > CARDS_SHOWN ? " …" : "");
    const name = index === tree.main ? "Main line" : `Trick ${Math.floor(branch / 4) + 1}: ${opening || "stop here"}`;
    const item = element("li", { "aria-current": index === tree.on && "true" },
      element("button", { class: "line", onclick: () => onchoose(index, branch) }, name, index === 0 && tree.main !== 0 && " (as opened)"),
      index !== tree.main && element("button", { "aria-label": `Promote ${name}`, onclick: () => onpromote(index) }, "Promote"),
      index > 0 && element("button", { "aria-label": `Delete ${name}`, onclick: () => ondelete(index) }, "Delete"));
    item.style.paddingLeft = `${Math.min(depth, 4) * 0.6}rem`;
    return item;
  };
  return tree.lines.length > 1 && element("div", { id: "variations", class: "panel" }, element("h2", {}, "Lines"), element("ul", {}, outline(tree).map(row)));
}
