// The phones that may use the door: the list, inviting one and removing one.
"use strict";

class People {
  /** @type {Phone[]} */
  #phones = [];
  #redraw;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** @param {Door} door */
  async load(door) {
    if (!door.web || !door.allows("phones")) return;
    [this.#phones = []] = await door.objects("phones --json").catch(() => [this.#phones]);
    this.#redraw();
  }

  /** @param {Door} door @param {Status} status */
  draw(door, status) {
    if (!door.allows("invite")) return null;
    const rows = this.#phones.map((phone) => {
      const isThisPhone = phone.kind === "invited" && phone.name === door.me?.name;
      const role = phone.guest ? `Guest${phone.until ? ` ${untilWords(phone.until)}` : ""}` : "Owner";
      const detail = role + (isThisPhone ? ", this phone" : phone.kind === "paired" ? ", by Bluetooth" : "");
      return row("person", phone.name ?? "A phone with no name", detail, () =>
        this.#askRemove(door, phone, isThisPhone),
      );
    });
    return section(
      "People",
      ...rows,
      row("plus", "Invite someone", "", () => this.#askInvite(door, status)),
    );
  }

  /** @param {Door} door @param {Phone} phone @param {boolean} isThisPhone */
  #askRemove(door, phone, isThisPhone) {
    const name = phone.name ?? "this phone";
    const work = async () => {
      // The door hangs up on a phone as it forgets it, so the answer may never come.
      await door.command(`forget ${phone.id}`).catch((error) => {
        if (!isThisPhone || error instanceof Refusal) throw error;
      });
      this.load(door);
      return `${capitalised(name)} can no longer use the door.`;
    };
    const content = [
      hint("That phone stops working with the door at once."),
      caveat(isThisPhone && "This is the phone that you are using. You would need a new invitation."),
    ];
    openSheet(`Remove ${name}?`, content, { label: "Remove", look: "danger", work });
  }

  /** @param {Door} door @param {Status} status */
  #askInvite(door, status) {
    const name = nameInput();
    const role = menu(
      [
        ["guest", "A guest, such as a sitter"],
        ["owner", "An owner, like you"],
      ],
      "guest",
    );
    const lastDay = html("input", { type: "date", min: dateAtDoor(status.since) });
    const guestPart = html(
      "fieldset",
      {},
      field("Last day (optional)", lastDay),
      hint("A guest can see the door, keep the pets in and let them out, but cannot change settings."),
    );
    role.onchange = () => showPart(guestPart, role.value === "guest");
    const work = async () => {
      const { web } = door;
      if (!web) throw new Silence();
      const terms = role.value === "guest" ? ` --guest${lastDay.value && ` until ${lastDay.value} 23:59`}` : "";
      const answer = await web.text(`invite ${name.value.trim()}${terms}`);
      // The door may not know the address that it is reached at, but this page does.
      const address = `${location.origin}${location.pathname}#${answer.match(/https?:\S+#(\w+)/)?.[1]}`;
      const advice =
        "Scan this with their phone’s camera, on your home network. Whoever has it can use the door, and it is shown only once.";
      openSheet(`Invitation for ${name.value.trim()}`, [
        hint(advice),
        ...(await shareable(web, address)),
        button("Done", closeSheet, "primary"),
      ]);
      this.load(door);
      return null;
    };
    openSheet("Invite someone", [field("Name", name), field("Invite as", role), guestPart], {
      label: "Make invitation",
      work,
    });
  }
}
