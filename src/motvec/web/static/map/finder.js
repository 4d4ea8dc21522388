// Finds a word on the map as it is typed, whatever its case and accents.

import { h } from "../dom.js";
import { t, whole } from "../i18n.js";
import { PLAIN_TEXT } from "../components/form.js";
import { folded, word } from "../components/words.js";

export function finder({ centre, points }, view, reveal) {
  const all = [centre, ...points];
  const status = h("p.aside", { role: "status" });

  function lookFor(text) {
    const typed = folded(text);
    const rules = [
      (each) => each === text,
      (each) => folded(each) === typed,
      (each) => folded(each).startsWith(typed),
      (each) => folded(each).includes(typed),
    ];
    const point = typed ? rules.map((rule) => all.find((each) => rule(each.word))).find(Boolean) : null;
    let said = typed ? t.notOnMap(word(text)) : [];
    if (point === centre) said = t.isCentre(word(point.word));
    else if (point) said = t.isNeighbour(word(point.word), whole(all.indexOf(point)), word(centre.word));
    status.replaceChildren(...said);
    return point;
  }

  const find = () => reveal(lookFor((view.typed = input.value).trim()));
  const onkeydown = ({ key }) => key === "Enter" && find();
  const named = { id: "finder", type: "search", placeholder: t.findOnMap, "aria-label": t.findOnMap };
  const input = h("input", { ...named, ...PLAIN_TEXT, value: view.typed, oninput: find, onkeydown });
  lookFor(input.value.trim());
  return h("div.finder", {}, input, status);
}
