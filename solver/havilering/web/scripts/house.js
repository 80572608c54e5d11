// Whose rules are whose. The server spells each set of rules in one way, so they can be compared as text.

export const STANDARD_RULES = { points: {}, wrap: true };
const { rules, house, target, origin } = document.documentElement.dataset;

// What this page was made for: the server's rules, or on the Rules page those that its address names.
export const PAGE = { rules: JSON.parse(rules), house, target: Number(target) };

// Where copied links lead: on a shared site, to the address that friends use.
export const ORIGIN = origin || location.origin;

export const isSameRules = (one, other) => JSON.stringify(one) === JSON.stringify(other);
export const inWords = (house) => (house ? `House rules: ${house}.` : "The standard rules.");
export const rulesAddress = (shown) => (isSameRules(shown, PAGE.rules) ? "/rules" : `/rules?${new URLSearchParams({ rules: JSON.stringify(shown) })}`);

// Point every link to the Rules page at the rules of what is on show.
export function linkToRules(shown) {
  for (const link of document.querySelectorAll('a[href^="/rules"]:not(.own-rules)')) link.href = rulesAddress(shown);
}
