// Works out from the door's events who was outside when. What it cannot know is marked as a guess.
"use strict";

/** Returns `{ pet, from, to, isGuess }` for each outing between `start` and `end`; `pet` is null if nobody knows who. */
function outings(events, pets, start, end) {
  const done = [];
  let open = [];
  const seen = new Set();
  function close(outing, to, changes = {}) {
    open = open.filter((other) => other !== outing);
    done.push({ ...outing, to, ...changes });
  }
  for (const event of events) {
    const time = Date.parse(event.time);
    const pet = event.pet ?? null;
    const place = { "went-out": "out", "came-in": "home" }[event.alert] ?? event.where;
    const own = pet && open.find((outing) => outing.pet === pet);
    const unnamed = open.findLast((outing) => !outing.pet);
    if (place === "out") {
      // It must have come home unseen.
      if (own && event.alert) close(own, time, { isGuess: true });
      if (!own || event.alert) open.push({ pet, from: time, isGuess: !pet });
    } else if (place === "home" && own) close(own, time);
    else if (place === "home" && event.alert) {
      if (unnamed) close(unnamed, time, { pet, isGuess: !pet || open.length > 1 });
      else if (!pet && open.length > 0) close(open.at(-1), time, { isGuess: open.length > 1 });
      else if (!seen.has(pet) && !seen.has(null)) done.push({ pet, from: start, to: time, isGuess: true });
    }
    if (place) seen.add(pet);
  }
  // The present is known, whatever the events left open.
  const away = pets.filter((pet) => pet.where === "out");
  for (const outing of [...open]) {
    const now = pets.find((pet) => pet.name === outing.pet);
    const isOver = now ? now.where === "home" && now.certain : away.length === 0;
    const homeAt = Math.max(outing.from, ...(now ? [now] : pets).map((pet) => Date.parse(pet.since)));
    close(outing, isOver ? homeAt : end, { isGuess: outing.isGuess || isOver || now?.certain === false });
  }
  for (const { name, since, certain } of away) {
    const isShown = done.some((outing) => outing.to === end && (outing.pet === name || (!outing.pet && !certain)));
    if (!isShown) done.push({ pet: name, from: Math.max(start, Date.parse(since)), to: end, isGuess: !certain });
  }
  return done;
}
