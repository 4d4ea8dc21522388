// The server's settings, models and indexes, fetched once.

import { get } from "./api.js";

const paths = ["page/settings", "api/models", "api/indexes"];
const [given, listed, searched] = await Promise.all(paths.map((path) => get(path))).catch((error) => {
  document.getElementById("not-loaded").classList.add("failed");
  throw error;
});

export const settings = given;
export const models = listed.models.map((model, n) => ({ ...model, samples: given.samples[n] }));
export const { indexes } = searched;
