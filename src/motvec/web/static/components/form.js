// A view's form. Submitting it only changes the URL.

import { current, navigate, href } from "../router.js";
import { h } from "../dom.js";
import { settings } from "../config.js";
import { autocomplete } from "./autocomplete.js";

export function form(action, ...fields) {
  const onsubmit = (event) => {
    event.preventDefault();
    const sent = [...new FormData(event.target)].map(([name, value]) => [name, value.trim()]);
    navigate(href(current().view, Object.fromEntries(sent)));
  };
  return h("form", { role: "search", onsubmit }, fields, h("button.primary", {}, action));
}

/** A word of the URL, truncated to the server's limit. */
export function wordParam(text = "") {
  return [...text.trim()].slice(0, settings.letters).join("");
}

export function wordField(name, label, placeholder, model) {
  const input = h("input", {
    id: `field-${name}`,
    name,
    placeholder,
    required: true,
    maxlength: settings.letters,
    lang: "fr",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    enterkeyhint: "search",
  });
  return field("word", label, input, autocomplete(input, model));
}

export function numberField(name, label, { max }) {
  const attributes = { id: `field-${name}`, name, type: "number", min: 1, max };
  return field("number", label, h("input", attributes));
}

export function choiceField(name, label, choices) {
  const options = choices.map((choice) => h("option", { value: choice }, choice));
  const onchange = ({ target }) => target.form.checkValidity() && target.form.requestSubmit();
  return field("choice", label, h("select", { id: `field-${name}`, name, onchange }, options));
}

function field(kind, label, control, ...rest) {
  return h(`div.field.${kind}`, {}, h("label", { for: control.id }, label), control, rest);
}
