// Says where the pets are, and how well the door sees them.
"use strict";

/** A pet that has only been counted is called something like `pet2`. @param {Pet} pet */
const petName = (pet) => (pet.named ? pet.name : pet.name.replace(/^pet(\d*)$/, "Pet $1").trim());

/** @param {Pet} pet */
const mayBeOut = (pet) => pet.where !== null && (pet.where === "out" || !pet.certain);

/** "Tom is out", or "Mia and Tom may be out". Empty if nobody is. @param {Pet[]} pets */
function whoIsOut(pets) {
  const out = pets.filter((pet) => pet.where === "out" && pet.certain).map(petName);
  const doubted = pets.filter((pet) => mayBeOut(pet) && !pet.certain).map(petName);
  const clauses = [
    out.length > 0 && `${listed(out)} ${out.length > 1 ? "are" : "is"} out`,
    doubted.length > 0 && `${listed(doubted)} may be out`,
  ];
  return clauses.filter(Boolean).join(", and ");
}

/** @param {Status} status */
function whoIsHome({ pets, away, parts }) {
  if (away) return whoIsOut(pets) || "The pets are away";
  if (!parts.flap || pets.length === 0) return "Today";
  return whoIsOut(pets) || (pets.length === 1 ? `${petName(pets[0])} is home` : "Everyone is home");
}

/** @param {Pet} pet @param {Status} status */
function placeWords(pet, status) {
  if (status.away && !mayBeOut(pet)) return "Away";
  if (!pet.where) return "";
  return pet.certain ? `${capitalised(pet.where)} since ${when(pet.since)}` : "May be out";
}

/** What fits under a face. @param {Pet} pet @param {Status} status */
function briefPlace(pet, status) {
  if (!mayBeOut(pet)) return status.away ? "Away" : pet.where && "Home";
  if (!pet.certain) return "May be out";
  const minutes = Math.floor((Date.now() - Date.parse(pet.since)) / MINUTE_MS);
  return minutes < 1 ? "Just left" : minutes < 120 ? `Out ${minutes} min` : `Out ${Math.floor(minutes / 60)} h`;
}

/** @param {Pet} pet */
function indoorWords({ kept_in }) {
  if (kept_in?.by !== "order") return "Off";
  return kept_in.until ? `On, ${untilWords(kept_in.until)}` : "On";
}

/** @param {WayIn} way */
const isMissed = ({ state }) => state === "missed-often" || state === "missed-lately";

/** @param {WayIn} wayIn @returns {[title: string, detail: string]} */
function wayInWords({ way, state, announced, entries }) {
  const part = way === "tag" ? "tag reader" : "outside sensor";
  const verb = way === "tag" ? "Tag read" : "Seen";
  const record = `${verb} on ${announced} of ${entries === 1 ? "1 way in so far" : `the last ${entries} ways in`}`;
  const cure = way === "tag" ? "Check the collar." : "Check where the sensor points.";
  if (state === "locked") return ["Cannot come in now", "The door is locked by hand"];
  if (state === "jammed") return ["Cannot come in now", "The latch is jammed"];
  if (way === "free") return ["Can always come in", "The latch bars only the way out"];
  switch (state) {
    case "trusted":
      return [way === "tag" ? "Comes in by its tag" : "Comes in by the outside sensor", entries ? record : ""];
    case "missed-often":
      return [`The ${part} often misses this pet`, `${record}. ${cure}`];
    case "missed-lately":
      return [`The ${part} has missed this pet lately`, `That was on the last three ways in. ${cure}`];
    case "unproven":
      return ["The outside sensor is untried", "Walk past it once, so that the door knows it works"];
    case "failed":
      return [`The ${part} is not working`, "The door does not count on it"];
  }
}
