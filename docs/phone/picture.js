// The drawing of the door. Its colours, the sky and the bolt follow the classes of the card around it.
"use strict";

function doorPicture() {
  const arch = "M20 126V70a36 36 0 0 1 72 0v56z";
  const paw = "M56 84c-5 0-11 7-11 12 0 6 7 3 11 3s11 3 11-3c0-5-6-12-11-12z";
  const toes = [
    [43.5, 83],
    [51, 75.5],
    [61, 75.5],
    [68.5, 83],
  ].map(([cx, cy]) => svg("ellipse", { cx, cy, rx: 3.6, ry: 4.6 }));
  return svg(
    "svg",
    { class: "picture", viewBox: "0 0 132 140", "aria-hidden": "true" },
    svg("circle", { class: "sun", cx: 113, cy: 20, r: 13 }),
    svg("path", { class: "moon", d: "M110 7a13 13 0 1 0 15 17 11 11 0 0 1-15-17z" }),
    svg("path", { class: "frame", d: "M10 134V70a46 46 0 0 1 92 0v64z" }),
    svg("path", { class: "opening", d: arch }),
    svg("g", { class: "flap" }, svg("path", { d: arch }), svg("g", { class: "paw" }, svg("path", { d: paw }), ...toes)),
    svg("rect", { class: "bolt", x: 96, y: 103, width: 34, height: 9, rx: 4.5 }),
    svg("rect", { class: "keeper", x: 94, y: 98, width: 15, height: 19, rx: 3.5 }),
    svg("rect", { class: "frame", x: 2, y: 131, width: 108, height: 7, rx: 3.5 }),
  );
}

/** @param {string} look Classes: `day`, `night`, `trouble` or `unknown`, and `barred`. @param {string} title @param {...Child} lines */
function doorCard(look, title, ...lines) {
  const words = html("div", { "aria-live": "polite", "aria-atomic": "true" }, html("h2", {}, title), ...lines);
  return html("section", { id: "door", class: look, "data-key": "door" }, words, doorPicture());
}
