// The page's strings and number formats, in French or in English.

import { getPreference, setPreference } from "./preferences.js";
import en from "./strings/en.js";
import fr from "./strings/fr.js";

export let language;
export let t;

function use(wanted) {
  language = wanted.startsWith("fr") ? "fr" : "en";
  t = { en, fr }[language];
  document.documentElement.lang = language;
}

use(getPreference("language") ?? navigator.language);

export function switchLanguage() {
  use(language === "fr" ? "en" : "fr");
  setPreference("language", language);
}

function formatted(number, options) {
  return number.toLocaleString(language, options).replace("-", "−");
}

export const whole = (number) => formatted(number, { maximumFractionDigits: 0 });
export const roughly = (number) => formatted(number, { maximumSignificantDigits: 3 });

export function decimals(number, digits = 3) {
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return formatted(number, { ...options, signDisplay: "negative" });
}

export function percent(share, digits = 1) {
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return formatted(share, { ...options, style: "percent" });
}
