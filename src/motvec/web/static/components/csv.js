// Results as CSV, to copy or to save.

import { announce, h, icon } from "../dom.js";
import { t } from "../i18n.js";
import { downloadButton } from "./download.js";

const COPY = "M7.5 7.5h9v9h-9zM4.5 12.5h-1v-9h9v1";
// A French spreadsheet may start a cell at any semicolon or tab, whatever the quotes.
const FORMULA = /^(?=\s*[=+\-@＝＋－＠]|[\t\r])|(?<=[;\t])(?=[=+\-@＝＋－＠])/g;

/** A spreadsheet would run a word such as =1+1, unless an apostrophe comes first. */
function cell(value) {
  if (typeof value === "number") return String(Number(value.toFixed(6)));
  const text = String(value ?? "").replace(FORMULA, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function csv(columns, records) {
  const rows = [columns, ...records.map((record) => columns.map((column) => record[column]))];
  return rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
}

/** `records` is a list, or a function that gives it when a button is pressed. */
export function csvButtons(name, columns, records) {
  const content = () => csv(columns, typeof records === "function" ? records() : records);
  const label = h("span", {}, t.copy);
  const say = (text) => {
    announce((label.textContent = text));
    setTimeout(() => (label.textContent = t.copy), 1500);
  };
  const copy = () =>
    navigator.clipboard.writeText(content()).then(
      () => say(t.copied),
      () => say(t.notCopied),
    );
  // Without its byte-order mark, Excel would not read the accents.
  const file = () => new Blob(["\ufeff", content()], { type: "text/csv" });
  return h(
    "div.actions",
    {},
    // A page that comes over plain HTTP from another machine has no clipboard.
    navigator.clipboard && h("button.copy", { onclick: copy }, icon(COPY), label),
    downloadButton(name, "CSV", file),
  );
}
