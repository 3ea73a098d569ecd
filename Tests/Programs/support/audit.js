// Returns what is wrong with the screen, or with the sheet that is open, for someone who sees poorly or cannot see.
(() => {
  const root = document.querySelector("dialog[open]") ?? document.body;
  const shown = (selector) => [...root.querySelectorAll(selector)].filter((element) => element.checkVisibility());
  const problems = [];

  const colours = (css) => [...css.matchAll(/rgba?\(([^)]+)\)/g)].map((match) => match[1].split(",").map(Number));

  // A gradient has several colours, and the text has to stand out from each.
  function backgrounds(element) {
    const style = getComputedStyle(element);
    const painted = style.backgroundColor + (element.matches("select") ? "" : style.backgroundImage);
    const opaque = colours(painted).filter(([, , , alpha = 1]) => alpha === 1);
    return opaque.length > 0 ? opaque : backgrounds(element.parentElement);
  }

  // As WCAG 2 defines it.
  function luminance(colour) {
    const [red, green, blue] = colour
      .map((byte) => byte / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }

  const hasText = (element) => [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  for (const element of shown("*").filter((each) => hasText(each) || each.matches("input, select"))) {
    const style = getComputedStyle(element);
    const [ink] = colours(element instanceof SVGElement ? style.fill : style.color);
    for (const background of backgrounds(element)) {
      const [darker, lighter] = [luminance(ink), luminance(background)].sort((a, b) => a - b);
      const contrast = (lighter + 0.05) / (darker + 0.05);
      if (contrast < 4.5) problems.push(`"${element.textContent}" has a contrast of ${contrast.toFixed(1)}`);
    }
  }

  for (const control of shown("button, input, select, [role=img]")) {
    const name = control.getAttribute("aria-label") || (control.labels?.[0] ?? control).textContent.trim();
    const { width, height } = control.getBoundingClientRect();
    if (!name) problems.push(`${control.outerHTML} has no name`);
    if (Math.min(width, height) < 43.5 && !control.matches("[role=img]"))
      problems.push(`"${name}" is too small to tap`);
  }
  for (const picture of shown("svg:not([role=img], [aria-hidden])")) problems.push(`${picture.outerHTML} has no name`);

  const frame = root === document.body ? document.documentElement : root;
  if (frame.scrollWidth > frame.clientWidth) problems.push("it is wider than the screen");
  const jargon = root.innerText.match(/petdoor(d|ctl|-\w+)|\b(undefined|null|NaN|false)\b|\[object/);
  if (jargon && !root.querySelector("#pairing")) problems.push(`it says "${jargon[0]}"`);
  return problems;
})();
