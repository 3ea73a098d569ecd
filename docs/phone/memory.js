// What this phone remembers between visits. Storage can be switched off; the page then merely forgets.
"use strict";

const memory = {
  /** @param {string} key */
  get(key) {
    try {
      return localStorage.getItem(`petdoor.${key}`);
    } catch {
      return null;
    }
  },
  /** @param {string} key @param {string | null} value */
  set(key, value) {
    try {
      if (value === null) localStorage.removeItem(`petdoor.${key}`);
      else localStorage.setItem(`petdoor.${key}`, value);
    } catch {}
  },
};
