// On a phone a figure's labels are tiny, so each figure links to its full size.
for (const picture of document.querySelectorAll(".cell_output img")) {
  const link = Object.assign(document.createElement("a"), { href: picture.src });
  picture.replaceWith(link);
  link.append(picture);
}

// A link in a drawer may lead to a place on this same page, which the drawer would go on hiding.
document.addEventListener("click", ({ target }) => target.closest("a")?.closest("dialog")?.close());

// The theme has no British translation.
for (const name of ["title", "aria-label"]) {
  document.querySelectorAll(`[${name}="Color mode"]`).forEach((one) => one.setAttribute(name, "Colour mode"));
}
