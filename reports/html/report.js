// The report's verdict and coverage, and the page as a whole.

const MOST_REMARKS_UNFOLDED = 3;

function foldedList(title, items) {
  return h("details.card", h("summary", h("b", title), h("span.faint", grouped(items.length))),
    h("ul.body", items.map((item) => h("li", item))));
}

function showVerdict() {
  const fact = (name, value) => h("div", h("dt", name), h("dd", value));
  const share = (100 * report.undefined_steps) / Math.max(report.steps, 1);
  const remarks = words.remarks.filter(Boolean);
  document.title = `${words.verdict}: ${report.subject} · stridecheck`;
  byId("verdict").classList.add(words.verdict.toLowerCase());
  byId("verdict").append(
    h("h1", h("span.word", words.verdict), " ", words.sentence),
    h("dl.facts",
      fact("Programs", grouped(report.programs)),
      fact("Steps", grouped(report.steps)),
      fact("Undefined", `${share.toFixed(2)}%`),
      fact("Time", `${report.seconds.toFixed(1)} s`),
      fact("Seed", String(report.seed))),
    h("p.command", h("code", report.command), copyButton("Copy", report.command)));
  const shown = remarks.splice(0, MOST_REMARKS_UNFOLDED);
  byId("verdict").append(h("ul.remarks", shown.map((remark) => h("li", remark))));
  if (remarks.length > 0) byId("verdict").append(foldedList("More notes", remarks));
}

function barChart(title, entries) {
  const most = Math.max(1, ...entries.map(([, count]) => count));
  return h("div.card", h("h3", title), h("table.bars", entries.map(([name, count]) =>
    h(count > 0 ? "tr" : "tr.faint",
      h("th", { scope: "row" }, name),
      h("td", count > 0 && h("span", { style: `width: ${(100 * count) / most}%` })),
      h("td.count", count > 0 ? grouped(count) : "none")))));
}

function showCoverage() {
  const { ranks, dtypes, layouts, messages, undefined: rules } = report.coverage;
  const mostFirst = (counts) => Object.entries(counts).sort(([, a], [, b]) => b - a);
  byId("coverage-charts").append(
    barChart("Operands by rank", Object.entries(ranks)),
    barChart("Operands by dtype", mostFirst(dtypes)),
    barChart("Operands by layout", mostFirst(layouts)));
  byId("coverage-lists").append(
    foldedList("Error messages reached", messages.map((message) => h("code", message))),
    foldedList("Undefined rules used", mostFirst(rules).map(([name, count]) =>
      [h("b", name), h("span.faint", ` ${counted(count, "step")}. `), words.reasons[name]])));
}

showVerdict();
showMatrix();
showCoverage();
showFindings();
