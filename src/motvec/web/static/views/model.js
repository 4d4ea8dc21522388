// A model's card and scores.

import { href } from "../router.js";
import { h, table } from "../dom.js";
import { decimals, t, whole } from "../i18n.js";
import { card } from "../components/card.js";
import { scores } from "../components/scores.js";
import { heading, section, wordLink, wordList } from "../components/words.js";

export async function render(_, { model, request }) {
  const { training } = model;
  const scored = h("div.scores", { "aria-busy": "true" }, section(t.scores, null, t.scoring));
  request("page/scores")
    .then(({ models }) => scores(models[0]))
    .catch((error) => [section(t.scores, null, h("p.muted", {}, error.message))])
    .then((sections) => {
      scored.replaceChildren(...sections);
      scored.setAttribute("aria-busy", "false");
    });
  const figure = (number, label) => h("li", {}, h("strong", {}, whole(number)), label);
  return [
    heading(h("bdi", {}, model.name), t.modelCaveat),
    h(
      "ul.figures",
      {},
      figure(model.words, t.wordsWithVector),
      figure(model.dim, t.dimensions),
      training && figure(training.text_words, t.wordsOfText),
      training && figure(training.losses.length, t.epochs(training.losses.length)),
    ),
    h("div.columns", {}, h("div", {}, section(t.card, null, card(model))), scored),
    training?.adaptation?.moved.length > 0 && moved(training.adaptation.moved),
  ];
}

function moved(words) {
  const rows = words.map((each) => [
    wordLink(each.word, href("similar", { word: each.word })),
    decimals(each.similarity, 2),
    wordList(each.before),
    wordList(each.after),
  ]);
  return section(t.movedMost, null, table("moved", [t.word, t.cosine, t.before, t.after], rows));
}
