// A view's form. Submitting it only changes the URL.

import { current, navigate, href } from "../router.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { autocomplete, firstEmpty } from "./autocomplete.js";

export function form(action, ...fields) {
  const message = h("p.missing", { role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    const empty = firstEmpty(event.target);
    message.textContent = empty ? t.fillIn(empty.labels[0].textContent) : "";
    if (empty) return empty.focus();
    const sent = [...new FormData(event.target)].map(([name, value]) => [name, value.trim()]);
    navigate(href(current().view, Object.fromEntries(sent)));
  };
  const oninput = () => message.replaceChildren();
  // The browser's own messages would be in its language, not the page's.
  const attributes = { role: "search", novalidate: true, onsubmit, oninput };
  return h("form", attributes, fields, h("button.primary", {}, action), message);
}

export function textParam(text = "") {
  return text.trim();
}

export const PLAIN_TEXT = {
  lang: "fr",
  autocomplete: "off",
  autocapitalize: "none",
  spellcheck: "false",
  enterkeyhint: "search",
};

function textInput(name, placeholder) {
  return h("input", { id: `field-${name}`, name, placeholder, required: true, ...PLAIN_TEXT });
}

export function wordField(name, label, placeholder, model) {
  const input = textInput(name, placeholder);
  return field("word", label, input, autocomplete(input, model));
}

export function textField(name, label) {
  return field("word.text", label, textInput(name));
}

/** Not of type "number", which would hide a mistyped one from the page. */
export function numberField(name, label, placeholder) {
  const attributes = { id: `field-${name}`, name, placeholder, inputmode: "numeric", autocomplete: "off" };
  return field("number", label, h("input", attributes));
}

export function choiceField(name, label, choices) {
  const options = choices.map((choice) => h("option", { value: choice }, choice));
  const onchange = ({ target }) => firstEmpty(target.form) || target.form.requestSubmit();
  return field("choice", label, h("select", { id: `field-${name}`, name, onchange }, options));
}

function field(kind, label, control, ...rest) {
  return h(`div.field.${kind}`, {}, h("label", { for: control.id }, label), control, rest);
}
