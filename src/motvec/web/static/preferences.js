// The chosen language and theme, kept in localStorage if the browser allows it.

export function getPreference(name) {
  try {
    return localStorage.getItem(`motvec.${name}`);
  } catch {
    return null;
  }
}

export function setPreference(name, value) {
  try {
    localStorage.setItem(`motvec.${name}`, value);
  } catch {
    // The choice then lasts as long as the page.
  }
}
