// A face for each pet. Its coat and markings follow from its place in the list, so no two in a house look alike.
"use strict";

// colours.css has the colours of each coat.
const COATS = 7;
const MARKINGS = [
  "M30.5 19h3l-1.5 9zM24 20l2.8-.7.7 7zM40 20l-2.8-.7-.7 7z",
  "M32 27c2 7 10 11 10 18-3 4-17 4-20 0 0-7 8-11 10-18z",
  "M32 35c6 0 9 6 8 10-3 4-13 4-16 0-1-4 2-10 8-10z",
  "M33 19h6l10-7 1 16c2 4 2 8 1 11-9 3-19-4-18-20z",
];

/** The class that gives an element this pet's colours. @param {string} name @param {Status} status */
const coatOf = (name, status) =>
  `coat-${
    Math.max(
      0,
      status.pets.findIndex((pet) => pet.name === name),
    ) % COATS
  }`;

/** @param {Pet} pet @param {Status} status */
function avatar(pet, status) {
  const face = svg(
    "svg",
    { viewBox: "0 0 64 64", "aria-hidden": "true" },
    svg("path", { class: "fur", d: "M15 12l10 7h14l10-7 1 16c5 12-3 22-18 22S9 40 14 28z" }),
    svg("path", { class: "marking", d: MARKINGS[status.pets.indexOf(pet) % MARKINGS.length] }),
    svg("path", { class: "pink", d: "M17.5 17l5 3.5-5 4zM46.5 17l-5 3.5 5 4zM29.5 38h5L32 41z" }),
    svg("path", { class: "eyes", d: "M23.5 32.5v2M40.5 32.5v2" }),
    svg("path", { class: "mouth", d: "M28 43c2 1.5 4 0 4-2 0 2 2 3.5 4 2" }),
  );
  const place = mayBeOut(pet) ? "out" : status.away ? "away" : pet.where;
  return html(
    "span",
    { class: `avatar ${coatOf(pet.name, status)}` },
    face,
    place && html("span", { class: `spot ${place}` }, icon(place)),
  );
}
