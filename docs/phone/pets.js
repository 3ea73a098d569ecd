// The Pets screen: a card for each, with its rules and how well the door sees it.
"use strict";

/** @param {Door} door @param {Status} status @param {() => void} redraw */
function petsScreen(door, status, redraw) {
  return [
    html("h1", {}, "Pets"),
    newTagNotice(door, status, redraw),
    ...status.pets.map((pet) => petCard(door, status, pet)),
    !status.parts.flap && hint("This door has no switches on its flap, so it cannot tell who is home."),
    door.isOwner &&
      html(
        "div",
        { class: "card", "data-key": "add" },
        row("plus", "Add a pet", "", () => askNewPet(door, status)),
      ),
  ];
}

/** @param {Door} door @param {Status} status @param {Pet} pet */
function petCard(door, status, pet) {
  const { isOwner } = door;
  const name = petName(pet);
  const edit = () => (pet.named ? askRename(door, pet) : askNewPet(door, status));
  const header = html(
    "header",
    {},
    avatar(pet, status),
    html("div", { class: "words" }, html("h2", {}, name), html("span", {}, placeWords(pet, status))),
    isOwner &&
      html(
        "button",
        { "aria-label": `${pet.named ? "Rename or remove" : "Name"} ${name}`, onclick: edit },
        icon("edit"),
      ),
  );
  const curfew = pet.curfew ? curfewWords(pet.curfew) + (pet.kept_in?.by === "curfew" ? ", on now" : "") : "None";
  return html(
    "section",
    { class: "card pet", "data-key": pet.name, "aria-label": name },
    header,
    row("home", "Keep indoors", indoorWords(pet), isOwner && (() => askIndoor(door, status, pet))),
    (isOwner || Boolean(pet.curfew)) &&
      row("clock", "Own curfew", curfew, isOwner && (() => askPetCurfew(door, status, pet))),
    ...waysInRows(door, status, pet),
    corrections(door, pet).length > 0 &&
      row("place", pet.certain ? `Not ${pet.where}?` : "Home or out?", "Tell the door", () =>
        askWhere(door, status, pet),
      ),
  );
}

/** @param {Door} door @param {Status} status @param {Pet} pet */
function waysInRows(door, status, pet) {
  if (status.away && status.mode === "auto" && status.wanted === "locked" && canBarWayIn(status))
    return [row("away", "The way in is locked", `Away ${untilWords(status.away.until)}`)];
  const lacksTag = status.parts.reader && !pet.has_tag;
  const rows = pet.ways_in.map((way) => {
    const [title, detail] = wayInWords(way);
    const share =
      way.entries > 0 &&
      svg(
        "svg",
        { class: way.trusted ? "share" : "share poor", "aria-hidden": "true" },
        svg("rect", { width: `${(100 * way.announced) / way.entries}%`, height: 6, rx: 3 }),
      );
    const startAfresh = door.isOwner && isMissed(way) && (() => askFreshRecord(door, pet));
    return row(way.trusted ? "check" : "alert", title, detail && html("span", {}, detail, share), startAfresh);
  });
  if (lacksTag) return [...rows, row("tag", "No tag yet", "Hold one to the reader, then name it here")];
  if (rows.length > 0) return rows;
  if (status.mode === "locked" && status.wanted === "locked")
    return [row("alert", "Cannot come in now", "The door is locked by hand")];
  const waits = status.parts.flap || status.entry;
  return [
    row(
      "door",
      "Cannot ask to come in",
      waits ? "The door stays open while this pet is out" : "Get this pet in before the door locks",
    ),
  ];
}
