// A script's steps, each with its memory map.

const STEPS_PER_PAGE = 50;
const MOST_CELLS_WALKED = 4;
const MOST_STEPS_UNFOLDED = 10;
const MOST_STEPS_LINKED = 12;

const tensorsOf = (step) => [step.operand, ...step.results].filter(Boolean);
const storages = [...new Set(data.steps.flatMap(tensorsOf).map(({ storage }) => storage))];
const causes = new Set(data.steps.map((step) => step.seam?.cause));
const stepLink = (index) => h("a", { href: `#step-${index + 1}` }, `step ${index + 1}`);

/** The cells that the merged dim would visit, up to where its stride breaks. */
function walkOf({ operand, seam: { outer, inner } }, palette) {
  const [size, stride, offset] = [operand.sizes[inner], operand.strides[inner], operand.offset].map(Number);
  const first = Math.max(size - MOST_CELLS_WALKED, 0);
  const cells = Array.from({ length: size - first }, (_, i) => offset + (first + i) * stride);
  cells.push(offset + Number(operand.strides[outer]));
  const signed = (step) => (step < 0 ? `−${-step}` : `+${step}`);
  const walk = h("div.strip.walk", first > 0 && h("span.gap", "…"));
  cells.forEach((cell, i) => {
    const hop = i === cells.length - 1 ? "span.hop.broken" : "span.hop";
    if (i > 0) walk.append(h(hop, `${signed(cell - cells[i - 1])} →`));
    const node = h("span.cell", cell);
    if (palette.strip(operand).includes(cell)) palette.paint(node, operand, cell);
    else node.classList.add("unread");
    walk.append(node);
  });
  const caption = `A dim has one stride. Along dim ${inner} the cells go ${signed(stride)} at a time, ` +
    `but the hop to the next index of dim ${outer} is ${signed(cells.at(-1) - cells.at(-2))}:`;
  return h("div", h("p", caption), walk);
}

function stepBody(step) {
  const tensors = tensorsOf(step);
  const palette = new Palette(tensors, storages);
  return h("div.body",
    step.error && h("pre.error", step.error),
    step.seam && h("div.account",
      h("ul", step.account.map((sentence) => h("li", sentence))),
      walkOf(step, palette),
      h("p", "Go to the cause, ", stepLink(step.seam.cause), ".")),
    tensors.length > 0 ? memoryMap(tensors, palette, (number) => `Storage ${number}`) : h("p.faint", "No tensor to draw."),
    step.results_left > 0 && h("p.faint", `And ${counted(step.results_left, "more result")}.`));
}

/** In a long script, only the steps that fail, or make another fail, start open. */
function stepCard(step, index) {
  const [result] = step.results;
  const kind = step.error ? "grave" : step.copies ? "serious" : "mild";
  const card = h("details.card.step", { id: `step-${index + 1}` },
    h("summary",
      h("span.faint.number", `${index + 1}`),
      h("code", step.call),
      causes.has(index) && h("span.tag.grave", "makes a later view fail"),
      result && h("span.faint.layout", `${tuple(result.sizes)} · strides ${tuple(result.strides)} · ${result.storage}`),
      h("span.made", h(`span.tag.${kind}`, step.made)),
      h("span.faint.line", `line ${step.line}`)));
  card.addEventListener("toggle", () => card.append(stepBody(step)), { once: true });
  card.open = data.steps.length <= MOST_STEPS_UNFOLDED || Boolean(step.error) || causes.has(index);
  return card;
}

function linksTo(title, isWanted) {
  const indices = [...data.steps.keys()].filter((index) => isWanted(data.steps[index]));
  const links = indices.slice(0, MOST_STEPS_LINKED).map((index, i) => [i > 0 && ", ", stepLink(index)]);
  return links.length > 0 && h("li", `${title}: `, links, indices.length > links.length && " and more");
}

document.title = `${data.file} · stridecheck explain`;
byId("overview").classList.add(data.uncaught ? "fail" : "plain");
byId("overview").append(
  h("h1", data.copying),
  h("p.faint", `${data.file}, run on ${data.library}. In a grid, each element shows the storage cell that it reads.`),
  h("ul.remarks",
    linksTo("Copies", (step) => step.copies),
    linksTo("Errors", (step) => step.error),
    data.uncaught && h("li", `The script stopped at ${data.uncaught}`)));

const revealStep = paginate(byId("steps"), data.steps, stepCard, STEPS_PER_PAGE);

function openLinkedStep() {
  const number = location.hash.match(/^#step-(\d+)$/)?.[1];
  if (!number) return;
  revealStep(number - 1);
  const card = byId(`step-${number}`);
  if (!card) return;
  card.open = true;
  card.firstChild.focus();
}
addEventListener("hashchange", openLinkedStep);
openLinkedStep();
