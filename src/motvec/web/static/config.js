// The server's settings and models, fetched once.

import { get } from "./api.js";

const [given, listed] = await Promise.all([get("page/settings"), get("api/models")]).catch((error) => {
  document.getElementById("not-loaded").classList.add("failed");
  throw error;
});

export const settings = given;
export const models = listed.models.map((model, n) => ({ ...model, samples: given.samples[n] }));
