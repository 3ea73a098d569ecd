// The Alerts part of Settings: getting them on a phone, and testing that they arrive.
"use strict";

/** @param {Door} door @param {Status} status */
function alertsSection(door, { alerts }) {
  const { web } = door;
  if (!web || !door.allows("alerts")) return null;
  if (alerts.via.length === 0 && !alerts.problem) {
    return section(
      "Alerts",
      row(
        "alert",
        "Alerts are off",
        "Nobody is told if a pet is shut out. Run the door’s set-up again to switch them on.",
      ),
    );
  }
  return section(
    "Alerts",
    row(
      "bell",
      "Get alerts on a phone",
      alerts.problem ? "They are not getting out just now" : "With the free ntfy app",
      () => showSubscription(web),
    ),
    row("check", "Send a test alert", "", () => askTestAlert(door)),
  );
}

/** @param {WebConversation} web */
async function showSubscription(web) {
  const title = "Get alerts on a phone";
  try {
    const address = (await web.text("alerts subscribe")).match(/https?:\/\/\S+/)?.[0] ?? "";
    const advice =
      "Install the ntfy app, and subscribe to this address in it. Keep the address secret: whoever has it can read your alerts.";
    openSheet(title, [hint(advice), ...(await shareable(web, address)), button("Done", closeSheet, "primary")]);
  } catch (error) {
    if (!(error instanceof Refusal)) return toast(failureWords(error), "bad");
    openSheet(title, [
      hint(
        "This door has no ntfy address to show. Its alerts may go somewhere else; running its set-up again can add one.",
      ),
    ]);
  }
}

/** @param {Door} door */
function askTestAlert(door) {
  const work = async () => {
    await door.command("alerts test").catch((error) => {
      throw error instanceof Refusal
        ? new Refusal("the test could not be delivered. Check the door’s connection to the internet")
        : error;
    });
    return "The test was sent. It should be on your phone now.";
  };
  openSheet(
    "Send a test alert",
    [hint("It is as loud as a real emergency, on every phone that gets alerts. Sending can take half a minute.")],
    { label: "Send", work },
  );
}
