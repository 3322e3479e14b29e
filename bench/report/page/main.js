// Puts the sections in order, and paints them again when the theme changes or the page is printed.

function showReport() {
  const sections = [
    verdictSection(),
    chartSection(),
    measuresSection(),
    leftOutSection(),
    report.warnings.length > 0 &&
      element("section.warnings", element("h2", "Warnings"), notes(report.warnings)),
    ...report.fleets.map(fleetSection),
    verificationSection(),
    programSection(),
    bestRatesSection(),
    ...workloads.filter((each) => !each.isProgram).map(workloadSection),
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
