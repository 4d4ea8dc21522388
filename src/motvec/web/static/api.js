// Requests to the server.

import { t } from "./i18n.js";

export function withQuery(path, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export async function get(path, parameters = {}, signal = null) {
  let response;
  try {
    response = await fetch(withQuery(path, parameters), { signal });
  } catch (error) {
    throw signal?.aborted ? error : new Error(t.unreachable);
  }
  if (response.ok) return response.json();
  if (response.status === 503) throw new Error(t.busy);
  const body = await response.json().catch(() => ({}));
  throw new Error(body.detail ?? response.statusText);
}
