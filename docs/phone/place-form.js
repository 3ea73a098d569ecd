// Asks where the door is, which it needs for sunrise and sunset.
"use strict";

/** @param {Door} door @param {string[]} known The latitude and longitude, if they are set. */
function placeFields(door, known = []) {
  const [latitude, longitude] = [90, 180].map((max, index) =>
    html("input", { type: "number", step: "any", min: -max, max, required: true, value: known[index] }),
  );
  const locate = () =>
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => {
        // A kilometre is close enough for the sun, and says less about where you live.
        latitude.value = coords.latitude.toFixed(2);
        longitude.value = coords.longitude.toFixed(2);
      },
      () => {
        byId("sheet-problem").textContent =
          "This phone did not give its location. You can copy the two numbers from a map.";
      },
    );
  return {
    nodes: [
      html("div", { class: "pair" }, field("Latitude", latitude), field("Longitude", longitude)),
      hint("South and west are negative."),
      isSecureContext && button("Use this phone’s location", locate),
    ],
    async save() {
      await door.command(`set curfew.latitude ${latitude.value}`);
      return door.command(`set curfew.longitude ${longitude.value}`);
    },
  };
}

/** @param {Door} door @param {Status} status */
async function askPlace(door, status) {
  try {
    const known = status.curfew.has_place
      ? [await door.setting("curfew.latitude"), await door.setting("curfew.longitude")]
      : [];
    const place = placeFields(door, known);
    const work = async () => withWarnings("The place is set.", await place.save());
    openSheet("Where the door is", [hint("This is used only to work out sunrise and sunset."), ...place.nodes], {
      label: "Save",
      work,
    });
  } catch (error) {
    toast(failureWords(error), "bad");
  }
}
