import { cardFace, element, fan, fill } from "./cards.js";
import { byId, capital } from "./page.js";
import { ask } from "./server.js";
import { applySettings } from "./storage.js";

function bar(share, colour, lifted) {
  const made = element("span", { class: lifted && "lifted" });
  Object.assign(made.style, { height: `${100 * share}%`, background: colour });
  return made;
}

function pack(title, { places, neighbours, packet = [0, 0] }) {
  const caption = `${title}: ${Math.round(100 * neighbours)}% of neighbours are together`;
  const bars = places.map((place, index) => bar((place + 6) / 57, `hsl(${200 - 3.2 * place} 70% 62%)`, index >= packet[0] && index < packet[1]));
  return [element("p", { class: "quiet" }, caption), element("div", { class: "bars pack", role: "img", "aria-label": caption }, bars)];
}

const PICTURES = {
  cuts: (counts) => [
    element("div", { class: "bars", role: "img", "aria-label": `Cuts by cards lifted: ${counts.join(", ")}` }, counts.map((count) => bar(count / Math.max(...counts), ""))),
    element("div", { class: "axis quiet" }, ["0", "26", "52"].map((text) => element("span", {}, text))),
    element("p", { class: "quiet" }, `Across: how many cards were lifted. Up: how many cuts lifted that many, at most ${Math.max(...counts)}.`),
  ],
  steps: (steps) => steps.map((step, index) => pack(index ? `After move ${index}` : "The new pack", step)),
  shuffles: ([human, random]) => [pack("Packet moves", human), pack("Full shuffle", random)],
  hands: (styles) => styles.map(({ style, cards, hands, longest, voids }) => [
    element("p", { class: "quiet" }, element("strong", {}, `${capital(style)} dealing.`),
      ` Over ${hands} hands, the longest suit averages ${longest.toFixed(2)} cards, and ${Math.round(100 * voids)}% lack a suit. The last hand dealt:`),
    fan(cards.map((card) => cardFace(card))),
  ]),
};

applySettings();
for (const section of document.querySelectorAll("[data-picture]")) {
  const { picture } = section.dataset;
  const box = section.querySelector(".picture");
  const redraw = async () => {
    byId("times-shown").value = byId("times").value;
    const answer = await ask("lab", { picture, times: byId("times").value }, picture);
    if (answer) fill(box, PICTURES[picture](answer));
  };
  for (const target of [box, section.querySelector("button")]) target.addEventListener("click", redraw);
  section.querySelector("input")?.addEventListener("input", redraw);
  addEventListener("pageshow", redraw); // also after Back, when the browser may have put the slider where it was
}
