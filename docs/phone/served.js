// petdoor-web answers this file with the door's name. Anywhere else, the page talks Bluetooth.
"use strict";

const SERVED_BY = /** @type {{name: string} | null} */ (null);
