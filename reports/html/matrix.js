// The matrix of ops by facet, grouped by family.

/** In the order in which one op's state speaks for its family. */
const STATES = {
  diverges: { sign: "n", label: "new findings" },
  known: { sign: "n", label: "known findings" },
  conforms: { sign: "✓", label: "conforms" },
  unexercised: { sign: "○", label: "never exercised" },
  uncompared: { sign: "–", label: "not compared" },
};
const MOST_OPS_UNFOLDED = 12;

const findingsByOp = Map.groupBy(report.divergences, ({ op }) => op);
const uncomparedFacets = new Set([...report.ignored_facets, ...report.left_out.facets]);
const lackingOps = new Set(report.left_out.ops);
const isAboutErrors = (facet) => facet.startsWith("error-");
const stepsOf = (op) => (Object.hasOwn(report.ops, op) ? report.ops[op] : { ok: 0, error: 0 });

/** A step reports one facet, so it says nothing of milder ones, or of any if the results differ in kind. */
function hides(finding, facet) {
  const oracleRaised = finding.expected.startsWith("raised ");
  if (oracleRaised !== isAboutErrors(facet)) return false;
  const isGraver = words.facets.indexOf(finding.facet) < words.facets.indexOf(facet);
  return isGraver || ["outcome", "shape", "dtype"].includes(finding.facet);
}

function stateOf(op, facet) {
  const findings = findingsByOp.get(op) ?? [];
  const own = findings.filter((finding) => finding.facet === facet);
  if (own.length > 0) return own.every(({ known }) => known) ? "known" : "diverges";
  if (uncomparedFacets.has(facet) || lackingOps.has(op)) return "uncompared";
  const { ok, error } = stepsOf(op);
  if (facet === "outcome") return ok + error > 0 ? "conforms" : "unexercised";
  const hidden = findings.reduce((sum, finding) => sum + (hides(finding, facet) ? finding.count : 0), 0);
  return (isAboutErrors(facet) ? error : ok) > hidden ? "conforms" : "unexercised";
}

/** `filter` picks the findings of `ops`. */
function matrixCell(ops, facet, filter) {
  const states = ops.map((op) => stateOf(op, facet));
  const state = Object.keys(STATES).find((name) => states.includes(name));
  const { sign, label } = STATES[state];
  const count = ops.flatMap((op) => findingsByOp.get(op) ?? [])
    .filter((finding) => finding.facet === facet && finding.known === (state === "known")).length;
  // A tick for a family would hide those of its ops that were never compared.
  const share = states.filter((each) => each === state).length;
  const isPartial = state === "conforms" && share < ops.length;
  const detail = isPartial ? ` in the ${share} of ${ops.length} ops exercised` : count ? ` (${count})` : "";
  const title = `${Object.values(filter)[0]}, ${facet}: ${label}${detail}`;
  const attributes = { title, "aria-label": title };
  if (count === 0) {
    const text = isPartial ? h("small", `${share}/${ops.length}`) : sign;
    return h("td", h(`span.state.${state}`, { ...attributes, role: "img" }, text));
  }
  const click = () => {
    filterBy({ ...filter, facet });
    byId("finding-list").querySelector("summary").focus({ preventScroll: true });
    byId("findings").scrollIntoView();
  };
  return h("td", h(`button.state.${state}`, { ...attributes, type: "button", click }, count));
}

function matrixRow(heading, ops, filter) {
  const total = (kind) => grouped(ops.reduce((sum, op) => sum + stepsOf(op)[kind], 0));
  return h("tr", h("th", { scope: "row" }, heading),
    words.facets.map((facet) => matrixCell(ops, facet, filter)),
    h("td.count", total("ok")), h("td.count", total("error")));
}

function familyRows(family, ops, isUnfolded) {
  const lacking = ops.filter((op) => lackingOps.has(op));
  const present = ops.filter((op) => !lackingOps.has(op));
  // An op of which the subject lacks only some overloads is listed by those too.
  const missing = lacking.filter((op) => !op.includes(".")).length;
  const note = [present.length > 0 && counted(present.length, "op"), missing > 0 && `lacks ${missing}`]
    .filter(Boolean).join(", ");
  const toggle = h("button.fold", { type: "button" }, family, h("span.faint", note));
  const rows = present
    .sort((a, b) => findingsByOp.has(b) - findingsByOp.has(a))
    .map((op) => matrixRow(op, [op], { op }));
  if (lacking.length > 0) {
    rows.push(h("tr.lacking", h("th", { scope: "row" }, "The subject lacks"),
      h("td", { colspan: words.facets.length + 2 }, lacking.join(", "))));
  }
  const unfold = (open) => {
    toggle.setAttribute("aria-expanded", open);
    for (const row of rows) row.hidden = !open;
  };
  toggle.addEventListener("click", () => unfold(rows[0].hidden));
  unfold(isUnfolded);
  return h("tbody", matrixRow(toggle, present.length > 0 ? present : ops, { family }), rows);
}

function showMatrix() {
  const ops = Object.keys(words.families).sort((a, b) => a.localeCompare(b, "en"));
  const isAbsent = (members) => members.every((op) => lackingOps.has(op));
  const families = [...Map.groupBy(ops, (op) => words.families[op])]
    .sort(([a, ours], [b, theirs]) => isAbsent(ours) - isAbsent(theirs) || a.localeCompare(b));
  const headings = ["Family or op", ...words.facets].map((name) => h("th", { scope: "col" }, name));
  const totals = ["returned", "raised"].map((name) => h("th.count", { scope: "col" }, name));
  byId("matrix-table").append(
    h("thead", h("tr", headings, totals)),
    ...families.map(([family, members]) => familyRows(family, members, ops.length <= MOST_OPS_UNFOLDED)));
  for (const [state, { sign, label }] of Object.entries(STATES)) {
    if (!byId("matrix-table").querySelector(`.${state}`)) continue;
    byId("legend").append(h("span", h(`span.state.${state}`, { "aria-hidden": true }, sign), label));
  }
  if (byId("matrix-table").querySelector(".state small")) {
    byId("legend").append(h("span", h("span.state.conforms", h("small", "3/4")), "the ops exercised conform"));
  }
}

