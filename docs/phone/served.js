// petdoor-web answers this file with the door's name. Anywhere else, the page talks Bluetooth.
const SERVED_BY = null;
