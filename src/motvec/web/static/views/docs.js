// The HTTP API, read from its OpenAPI description.

import { get, withQuery } from "../api.js";
import { h } from "../dom.js";
import { t, whole } from "../i18n.js";
import { heading } from "../components/words.js";

export async function render(_, { model }) {
  const { paths } = await get("openapi.json");
  const words = model.samples.words.flat();
  const [a, b, c] = model.samples.analogies[0] ?? [0, 1, 2].map((n) => words[n % words.length]);
  const sample = { word: words[0], prefix: [...words[0]].slice(0, 3).join(""), a, b, c };
  const link = h("a", { href: "openapi.json", target: "_blank" }, "openapi.json");
  const routes = Object.entries(paths).map(([path, { get }]) => route(path, get, sample));
  return [heading(t.api, t.apiText(link)), h("div.routes", { lang: "en" }, routes)];
}

function route(path, { description, parameters = [] }, sample) {
  const needed = parameters.filter((each) => each.required);
  const query = Object.fromEntries(needed.map(({ name }) => [name, sample[name]]));
  const url = withQuery(path.slice(1), query);
  return h(
    "section",
    {},
    h("div", {}, h("a", { href: url, target: "_blank" }, h("code", {}, path)), h("p", {}, description.replaceAll("`", ""))),
    h("dl", {}, parameters.map(parameter)),
  );
}

function parameter({ name, required, description, schema }) {
  const { maximum, maxLength } = schema.anyOf?.[0] ?? schema;
  const notes = [
    required && "Required.",
    description,
    maxLength && `Up to ${maxLength} characters.`,
    maximum && `From 1 to ${whole(maximum)}.`,
    schema.default !== undefined && `By default, ${schema.default}.`,
  ];
  return h("div", {}, h("dt", {}, h("code", {}, name)), h("dd", {}, notes.filter(Boolean).join(" ")));
}
