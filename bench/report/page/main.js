// Puts the sections in order, and paints them again when the theme changes or the page is printed.

function summarySections() {
  const headline = tiles();
  const skipped = allSides
    .filter((side) => side.skipped)
    .map((side) => element("p.note", `${side.name} was skipped: ${side.skipped}`));
  return [
    report.warnings.length > 0 &&
      element("section.warnings", element("h2", "Warnings"), notes(report.warnings)),
    headline.length + skipped.length > 0 &&
      element("section", element("div.columns.tiles", headline), skipped),
    allRows.length === 0 && element("section", "Nothing was measured."),
  ];
}

function showReport() {
  const sections = [
    ...summarySections(),
    ...report.fleets.map(fleetSection),
    sideBySideSection(),
    ...workloads.map((each) => (each.isProgram ? programSection(each) : workloadSection(each))),
    rooflineSection(),
    heldSection(),
    machinesSection(),
  ].filter(Boolean);
  sections.forEach((each, index) => {
    each.id = `section-${index}`;
    document.querySelector("main").append(each);
    const title = each.querySelector("h2")?.textContent;
    if (!title) return;
    const link = Object.assign(element("a", shortened(title, 32)), {href: `#${each.id}`});
    document.querySelector("nav").append(link);
  });
  const devices = distinct(
    allSides.filter((side) => !side.skipped).map((side) => side.device.name),
  );
  document.getElementById("subtitle").textContent = joined(devices, " · ");
  paint();
}

function setPaper(isPaper) {
  document.documentElement.classList.toggle("paper", isPaper);
  paint(true);
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => paint(true));
addEventListener("beforeprint", () => setPaper(true));
addEventListener("afterprint", () => setPaper(false));
showReport();
