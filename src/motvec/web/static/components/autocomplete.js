// Autocomplete for a word field, following ARIA's combobox pattern.

import { get } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";

const DEBOUNCE = 70; // milliseconds

export const firstEmpty = (form) => [...form.elements].find((field) => field.required && !field.value.trim());

export function autocomplete(input, model) {
  const id = `${input.id}-list`;
  const list = h("ul.completions", { id, role: "listbox", "aria-label": t.completions });
  let words = [];
  let active = -1;
  let latest = 0; // a response to an earlier keystroke, or after closing, is dropped

  function show(found, chosen = -1) {
    [words, active] = [found, chosen];
    list.replaceChildren(...words.map(option));
    list.hidden = !words.length;
    input.setAttribute("aria-expanded", String(!list.hidden));
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `${id}-${active}`);
  }

  function option(word, n) {
    const state = { id: `${id}-${n}`, role: "option", "aria-selected": String(n === active) };
    return h("li", { ...state, lang: "fr", onclick: () => choose(word) }, word);
  }

  function close() {
    latest += 1;
    show([]);
  }

  function choose(word) {
    input.value = word;
    proceed();
  }

  /** From a filled field, focuses the next empty one. Otherwise submits the form. */
  function proceed() {
    close();
    const empty = input.value.trim() && firstEmpty(input.form);
    if (empty) empty.focus();
    else input.form.requestSubmit();
  }

  async function suggest() {
    const [ticket, prefix] = [(latest += 1), input.value];
    if (!prefix.trim()) return show([]);
    show(words);
    await new Promise((resume) => setTimeout(resume, DEBOUNCE));
    if (ticket !== latest) return;
    const found = await get("api/complete", { prefix, model: model.name }).catch(() => null);
    if (ticket === latest) show(found?.words ?? []);
  }

  const step = (by) => show(words, ((active + 1 + by + words.length + 1) % (words.length + 1)) - 1);
  const keys = {
    ArrowDown: () => (list.hidden ? suggest() : step(1)),
    ArrowUp: () => step(-1),
    Enter: () => (active < 0 ? proceed() : choose(words[active])),
    Escape: close,
  };

  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", id);
  input.addEventListener("input", suggest);
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || !Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    keys[event.key]();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // or the field would blur
  close();
  return list;
}
