// Checks of what the URL asks for. Nothing is corrected: what is impossible gets a message.

import { h } from "../dom.js";
import { t, whole } from "../i18n.js";
import { models } from "../config.js";

export class InputError extends Error {}

export function wholeNumber(text, label, { max }) {
  if (/^\d+$/.test(text) && text >= 1 && text <= max) return Number(text);
  throw new InputError(t.notInRange(label, whole(max), text));
}

export function checkLength(text, max) {
  const { length } = [...text];
  if (length > max) throw new InputError(t.tooLong(whole(length), whole(max)));
}

export const otherNames = (model) => models.filter((each) => each !== model).map(({ name }) => name);

export function otherModel(name, model) {
  if (name === model.name) throw new InputError(t.sameModel(name));
  const other = models.find((each) => each.name === name);
  if (!other) throw new InputError(t.noSuchModel(name, otherNames(model).join(", ")));
  return other;
}

/** For a view that the server was started without. */
export function unavailable(title, text, command) {
  return h("div.empty-state", {}, h("h1", {}, title), h("p", {}, text), h("pre", {}, command));
}

export const needsTwoModels = () => unavailable(t.oneModel, t.serveTwo, "motvec serve general/ adapted/");
