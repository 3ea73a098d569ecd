// Shows an address as a QR code for another phone to scan, and as text to copy.
"use strict";

// Scanners need this many blank squares around a code.
const QR_MARGIN = 4;

/** @param {string[]} rows */
function qrPicture(rows) {
  const squares = rows.flatMap((line, y) => [...line].map((square, x) => (square === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  const size = rows.length + 2 * QR_MARGIN;
  const viewBox = `${-QR_MARGIN} ${-QR_MARGIN} ${size} ${size}`;
  return svg(
    "svg",
    { class: "qr", viewBox, role: "img", "aria-label": "QR code of the address" },
    svg("path", { d: squares.join("") }),
  );
}

/** @param {WebConversation} web @param {string} address */
async function shareable(web, address) {
  // An invitation cannot be shown twice, so its address must not be lost for want of a picture.
  const rows = await web.qrCode(address).catch(() => []);
  const text = html("input", { readonly: true, value: address, "aria-label": "Address" });
  const copy = button("Copy", async () => {
    text.select();
    try {
      await navigator.clipboard.writeText(address);
      copy.textContent = "Copied";
    } catch {
      // Without the clipboard, the address is at least selected.
    }
  });
  return [rows.length > 0 && qrPicture(rows), html("div", { class: "copy" }, text, copy)];
}
