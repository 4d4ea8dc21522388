// Saving a file that the page has made.

import { h, icon } from "../dom.js";
import { t } from "../i18n.js";

const DOWNLOAD = "M10 3v10m-4-4 4 4 4-4M4 16.5h12";

export function fileName(...parts) {
  return parts.join("-").replace(/[^\p{L}\p{N}_-]+/gu, "_").slice(0, 80);
}

/** `make` gives the file's Blob, or a promise of it. */
export function downloadButton(name, format, make) {
  const onclick = async () => {
    const href = URL.createObjectURL(await make());
    h("a", { href, download: `${name}.${format.toLowerCase()}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return h("button.save", { onclick, "aria-label": t.download(format) }, icon(DOWNLOAD), format);
}
