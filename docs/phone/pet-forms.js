// The questions about one pet.
"use strict";

/** In `pets add`, `rename` and `remove` a name is a JSON string, so that it can hold spaces and quotes. @param {string} name */
const quoted = (name) => JSON.stringify(name.trim());

/** With a tag, it can also go to a pet that has a new collar. @param {Door} door @param {Status} status @param {string} [tag] */
function askNewPet(door, status, tag = "") {
  const known = tag ? status.pets.filter((pet) => pet.named) : [];
  const owner = menu(
    [["", "A new pet"], ...known.map(({ name }) => /** @type {[string, string]} */ ([name, name]))],
    "",
  );
  const name = nameInput();
  const namePart = html("fieldset", {}, field("Name", name));
  const oldTagPart = html(
    "fieldset",
    { hidden: true },
    caveat("The door will no longer open for the tag that this pet had before."),
  );
  owner.onchange = () => {
    showPart(namePart, !owner.value);
    showPart(
      oldTagPart,
      known.some((pet) => pet.name === owner.value && pet.has_tag),
    );
  };
  async function work() {
    const typed = name.value.trim();
    // The door would take a name that it knows to mean that pet, and replace its tag.
    const isTaken =
      !owner.value && status.pets.some((pet) => pet.named && pet.name.toLowerCase() === typed.toLowerCase());
    if (isTaken) throw new Refusal(`there is already a pet called ${typed}`);
    const reply = await door.command(`pets add ${quoted(owner.value || typed)} ${tag}`.trim());
    return withWarnings(owner.value ? `${owner.value} has the new tag.` : `${typed} was added.`, reply);
  }
  const content = [
    hint(
      tag
        ? `The door will open for tag ${tag}.`
        : status.parts.reader && "If this pet wears a tag, hold that to the reader afterwards.",
    ),
    known.length > 0 && field("It belongs to", owner),
    namePart,
    oldTagPart,
  ];
  openSheet(tag ? "Whose tag is it?" : "Add a pet", content, { label: "Save", work });
}

/** @param {Door} door @param {Pet} pet */
function askRename(door, pet) {
  const name = nameInput(pet.name);
  const work = async () => {
    if (name.value.trim() !== pet.name) await door.command(`pets rename ${quoted(pet.name)} ${quoted(name.value)}`);
    return "Saved.";
  };
  openSheet(pet.name, [field("Name", name), button("Remove this pet", () => askRemove(door, pet), "plain")], {
    label: "Save",
    work,
  });
}

/** @param {Door} door @param {Pet} pet */
function askRemove(door, pet) {
  const work = giving(door, `pets remove ${quoted(pet.name)}`, `${pet.name} was removed.`);
  const content = [
    hint(`The door will no longer ${pet.has_tag ? "open for this tag, or " : ""}wait for ${pet.name}.`),
    pet.where && hint(`Its past is kept, and shows again if you add ${pet.name} with the same tag.`),
    caveat(mayBeOut(pet) && `${whoIsOut([pet])} now, and could be shut out without an alert.`),
    caveat(pet.kept_in && `The door will no longer keep ${pet.name} in.`),
  ];
  openSheet(`Remove ${pet.name}?`, content, { label: "Remove", look: "danger", work });
}

/** A guess can be settled either way. A guest may not overrule an exit that the door saw. @param {Door} door @param {Pet} pet */
function corrections(door, pet) {
  if (!pet.where || !door.allows("pet")) return [];
  const places = door.me?.cannot_call_home?.includes(pet.name) ? ["out"] : ["home", "out"];
  return places.filter((place) => !pet.certain || place !== pet.where);
}

/** @param {Door} door @param {Status} status @param {Pet} pet */
function askWhere(door, status, pet) {
  const name = petName(pet);
  const choices = corrections(door, pet).map((place) =>
    choice(`${name} is ${place}`, giving(door, `pet ${pet.name} ${place}`, `Noted: ${name} is ${place}.`)),
  );
  const wouldOpen =
    status.parts.blocks === "both" &&
    status.wanted === "locked" &&
    status.mode === "auto" &&
    !status.away &&
    !mayBeOut(pet) &&
    !canAskIn(pet);
  openSheet(`Where is ${name}?`, [
    hint(`${placeWords(pet, status)}, as far as the door knows. It cannot see a pet that uses another door.`),
    caveat(pet.waited_for && `The door is waiting for ${name}. Once you say that ${name} is home, it may lock.`),
    caveat(wouldOpen && `If you say that ${name} is out, the door may open to wait, and any pet can then leave.`),
    ...choices,
  ]);
}

/** @param {Status} status */
function othersKeptInToo({ parts, pets }) {
  return (
    !parts.inside_reader &&
    pets.length > 1 &&
    caveat("This door cannot tell who wants to go out, so the other pets are kept in too.")
  );
}

/** @param {Door} door @param {Status} status @param {Pet} pet */
function askIndoor(door, status, pet) {
  const name = petName(pet);
  if (pet.kept_in?.by === "order") {
    const work = giving(door, `pet ${pet.name} outdoor`, `${name} may go out again.`);
    return openSheet(`Let ${name} go out again?`, [hint(`${name} is kept in ${untilWords(pet.kept_in.until)}.`)], {
      label: "Allow out",
      work,
    });
  }
  askHowLong(door, status, {
    title: `Keep ${name} indoors`,
    notes: [othersKeptInToo(status), caveat(keepInCaveat(status))],
    command: `pet ${pet.name} indoor`,
    ends: usualEnds(door, status),
    done: `${name} stays in.`,
  });
}

/** @param {Door} door @param {Status} status @param {Pet} pet */
function askPetCurfew(door, status, pet) {
  const notes = [
    hint(`${petName(pet)} stays in between these times.`),
    othersKeptInToo(status),
    caveat(shutOutCaveat(status)),
  ];
  askCurfew(door, status, {
    title: `${petName(pet)}’s curfew`,
    notes,
    windows: pet.curfew ?? null,
    command: `pet ${pet.name} curfew`,
  });
}

/** @param {Door} door @param {Pet} pet */
function askFreshRecord(door, pet) {
  const text = `Do this once you have mended the cause. The door will count on seeing ${petName(pet)} again, and may lock while this pet is out.`;
  openSheet("Start the count afresh?", [hint(text)], {
    label: "Start afresh",
    work: giving(door, `pet ${pet.name} reset`, "The count starts afresh."),
  });
}
