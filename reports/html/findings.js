// The list of findings, and its filters.

const { report, words } = data;
const FINDINGS_PER_PAGE = 25;
const LONGEST_GIST = 70;
const filters = byId("filters");

/** The facets come gravest first. */
function severityOf(facet) {
  const rank = words.facets.indexOf(facet);
  if (rank <= words.facets.indexOf("outcome")) return "grave";
  return rank <= words.facets.indexOf("contiguity") ? "serious" : "mild";
}

/** A program's lines, and the index of the one that is blamed. */
function linesOf(finding) {
  const lines = finding.program.trimEnd().split("\n").filter((line) => line && line !== "import torch");
  return { lines, blamed: lines.length - (lines.at(-4) === "try:" ? 3 : 1) };
}

function programOf(finding) {
  const { lines, blamed } = linesOf(finding);
  return h("pre.program", { tabindex: 0 },
    lines.map((line, i) => h(i === blamed ? "span.blamed" : "span", `${line}\n`)));
}

function sidesOf(finding) {
  const [expected, actual] = markedDifference(finding.expected, finding.actual);
  const palette = new Palette([...finding.expected_tensors, ...finding.actual_tensors]);
  const side = (kind, library, text, tensors, rivals) =>
    h(`div.side.${kind.toLowerCase()}`,
      h("h4", kind, h("span", library)),
      h("pre", text),
      tensors.length > 0 && memoryMap(tensors, palette, (owner) => `Storage of ${owner}`, rivals));
  return h("div.sides",
    side("Expected", report.oracle, expected, finding.expected_tensors),
    side("Actual", report.subject, actual, finding.actual_tensors, finding.expected_tensors));
}

function bodyOf(finding) {
  return h("div.body",
    finding.known && h("p", h("b", "Known. "), finding.reason || "No reason is given."),
    programOf(finding),
    sidesOf(finding),
    finding.expected_tensors.length > 0 &&
      h("small", "An element has the colour of the storage cell that it reads (@). Outlined ones differ."),
    h("p.footnote",
      h("a", { href: `#${finding.id}` }, `#${finding.id}`),
      h("span", `overload ${finding.overload}`),
      h("span", `first in program ${finding.first_program}`),
      h("code", `reproducers/${finding.id}.py`),
      copyButton("Copy reproducer", finding.reproducer || finding.program)));
}

/** Its body is built when it is first opened, which keeps a long list quick. */
function cardOf(finding) {
  const start = (text) => (text.length > LONGEST_GIST ? `${text.slice(0, LONGEST_GIST)}…` : text);
  const { lines, blamed } = linesOf(finding);
  const card = h("details.card.finding", { id: finding.id },
    h("summary",
      h(`span.tag.${finding.known ? "mild" : severityOf(finding.facet)}`, finding.facet),
      h("b", finding.op),
      finding.known && h("span.tag.known", "known"),
      h("code.call", start((lines[blamed] ?? "").replace(/^\s*(t\d+ = )?/, ""))),
      h("span.gist", start(finding.actual), h("i", " instead of "), start(finding.expected)),
      h("span.faint", `${counted(finding.count, "hit")} · ${counted(finding.steps, "step")}`)));
  card.addEventListener("toggle", () => card.append(bodyOf(finding)), { once: true });
  return card;
}

const searchTexts = new Map(report.divergences.map((finding) => {
  const { id, op, overload, facet, program, expected, actual, reason } = finding;
  return [finding, [id, op, overload, facet, program, expected, actual, reason].join("\n").toLowerCase()];
}));

/** New ones first, and otherwise in the report's order, which is by severity. */
const ranked = [...report.divergences].sort((a, b) => a.known - b.known);

function listFindings() {
  const { search, facet, family, op, status } = Object.fromEntries(new FormData(filters));
  const terms = search.toLowerCase().split(/\s+/);
  const shown = ranked.filter((finding) =>
    (!facet || finding.facet === facet) &&
    (!family || words.families[finding.op] === family) &&
    (!op || finding.op === op) &&
    (!status || finding.known === (status === "known")) &&
    terms.every((term) => searchTexts.get(finding).includes(term)));
  const total = counted(ranked.length, "finding");
  byId("finding-count").textContent =
    shown.length === ranked.length ? `${total}, gravest first` : `${grouped(shown.length)} of ${total}`;
  const list = byId("finding-list");
  const reveal = paginate(list, shown, cardOf, FINDINGS_PER_PAGE);
  if (shown.length === 0) list.append(h("p.card.empty", "No finding matches."));
  else list.firstChild.open = true;
  return reveal;
}

function filterBy(values) {
  for (const field of filters.querySelectorAll("[name]")) field.value = values[field.name] ?? "";
  return listFindings();
}

function openLinkedFinding() {
  const id = location.hash.slice(1);
  const index = ranked.findIndex((finding) => finding.id === id);
  if (index < 0) return;
  if (!byId(id)) filterBy({})(index);
  byId(id).open = true;
  byId(id).scrollIntoView();
}

function showFindings() {
  if (ranked.length === 0) {
    filters.hidden = true;
    byId("finding-list").append(h("p.card.empty", "None. The two sides agreed on every step that was compared."));
    return;
  }
  const addOptions = (name, values) =>
    filters.elements[name].append(...[...new Set(values)].map((value) => new Option(value, value)));
  addOptions("facet", report.divergences.map(({ facet }) => facet));
  addOptions("family", report.divergences.map(({ op }) => words.families[op]).sort());
  addOptions("op", report.divergences.map(({ op }) => op).sort());
  filters.elements.status.hidden = !ranked.at(-1).known;
  filters.addEventListener("input", listFindings);
  filters.addEventListener("submit", (event) => event.preventDefault());
  filters.addEventListener("reset", () => filterBy({}));
  addEventListener("hashchange", openLinkedFinding);
  listFindings();
  openLinkedFinding();
}

