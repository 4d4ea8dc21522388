// Results as CSV, to copy or to save.

import { announce, h, icon } from "../dom.js";
import { t } from "../i18n.js";

export const DOWNLOAD = "M10 3v10m-4-4 4 4 4-4M4 16.5h12";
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

export function fileName(...parts) {
  return parts.join("-").replace(/[^\p{L}\p{N}_-]+/gu, "_").slice(0, 80);
}

export function csvButtons(name, columns, records) {
  const label = h("span", {}, t.copy);
  const say = (text) => {
    announce((label.textContent = text));
    setTimeout(() => (label.textContent = t.copy), 1500);
  };
  const copy = () =>
    navigator.clipboard.writeText(csv(columns, records)).then(
      () => say(t.copied),
      () => say(t.notCopied),
    );
  const save = () => {
    // Without its byte-order mark, Excel would not read the accents.
    const file = new Blob(["\ufeff", csv(columns, records)], { type: "text/csv" });
    const link = h("a", { href: URL.createObjectURL(file), download: `${name}.csv` });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  };
  return h(
    "div.actions",
    {},
    // A page that comes over plain HTTP from another machine has no clipboard.
    navigator.clipboard && h("button.copy", { onclick: copy }, icon(COPY), label),
    h("button.save", { onclick: save, "aria-label": t.download("CSV") }, icon(DOWNLOAD), "CSV"),
  );
}
