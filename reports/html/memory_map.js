// Memory maps: each storage as a strip of cells, and each tensor as a grid coloured by the cell it reads.

const LONGEST_STRIP = 64;
const LONGEST_LABEL = 9;
/** The first and last hue of each storage in turn, so that a copy never looks like its source. */
const HUE_RANGES = [[275, 140], [0, 110], [290, 410], [110, 240]];

const isDrawable = (tensor) =>
  tensor.strides.length === tensor.sizes.length && tensor.corner.length === tensor.sizes.length &&
  tensor.corner.reduce((count, size) => count * Number(size), 1) <= 1024;

/** The storage cell of each element of the corner that is drawn, in row-major order. */
function cellsOf(tensor) {
  if (!isDrawable(tensor)) return [];
  return tensor.corner.reduce((cells, size, dim) => {
    const steps = Array.from({ length: size }, (_, i) => i * Number(tensor.strides[dim]));
    return cells.flatMap((cell) => steps.map((step) => cell + step));
  }, [Number(tensor.offset)]);
}

/** A storage read as another dtype has other cells, and so a strip of its own. */
const stripKey = (tensor) => `${tensor.storage} ${tensor.dtype} ${tensor.storage_cells}`;
const isInside = (tensor, cell) => cell >= 0 && cell < tensor.storage_cells;

/** Colours for maps that are to be compared. `storages` gives each storage's range of hues. */
class Palette {
  constructor(tensors, storages = [...new Set(tensors.map((tensor) => tensor.storage))]) {
    this.storages = storages;
    this.strips = new Map();
    for (const [key, group] of Map.groupBy(tensors, stripKey)) {
      const count = Number(group[0].storage_cells);
      const read = () => group.flatMap(cellsOf).filter((cell) => isInside(group[0], cell));
      const cells = count <= LONGEST_STRIP ? Array.from({ length: count }, (_, i) => i) : read();
      this.strips.set(key, [...new Set(cells)].sort((a, b) => a - b));
    }
  }

  /** The cells that a strip shows: all of a short storage, and those read of a long one. */
  strip(tensor) {
    return this.strips.get(stripKey(tensor));
  }

  paint(node, tensor, cell) {
    if (!isInside(tensor, cell)) return node.classList.add("outside");
    const strip = this.strip(tensor);
    const along = Math.max(strip.indexOf(cell), 0) / Math.max(strip.length - 1, 1);
    const [first, last] = HUE_RANGES[this.storages.indexOf(tensor.storage) % HUE_RANGES.length];
    node.style.setProperty("--hue", first + (last - first) * along);
    node.style.setProperty("--along", along);
    node.dataset.cell = `${stripKey(tensor)} ${cell}`;
  }
}

/** A long storage is drawn to scale, with a tick for each cell that is read. */
function barOf(tensor, read, palette) {
  const count = Number(tensor.storage_cells);
  const ticks = [...read].filter((cell) => isInside(tensor, cell)).map((cell) => {
    const style = `--at: ${cell / count}; width: ${100 / count}%`;
    const node = h("span.cell", { style, title: `cell ${cell}` });
    palette.paint(node, tensor, cell);
    return node;
  });
  return h("div.strip.scaled", h("small", 0), h("div.bar", ticks), h("small", grouped(count - 1)));
}

function stripOf(tensors, palette) {
  const [tensor] = tensors;
  const read = new Set(tensors.flatMap(cellsOf));
  if (tensor.storage_cells > LONGEST_STRIP) return barOf(tensor, read, palette);
  return h("div.strip", palette.strip(tensor).map((cell) => {
    const node = h(read.has(cell) ? "span.cell" : "span.cell.unread", cell);
    palette.paint(node, tensor, cell);
    return node;
  }));
}

function shortValue(text) {
  if (text.length <= LONGEST_LABEL) return text;
  const rounded = Number(text).toPrecision(3);
  return rounded === "NaN" ? `${text.slice(0, LONGEST_LABEL - 1)}…` : `≈${rounded}`;
}

/** `rival` is the other side's tensor, against which this one's elements are marked. */
function gridOf(tensor, palette, rival) {
  const cells = cellsOf(tensor);
  if (cells.length === 0) return h("p.faint", isDrawable(tensor) ? "No elements" : "No layout");
  const isComparable = rival && tuple(rival.sizes) === tuple(tensor.sizes);
  const rivalCells = isComparable ? cellsOf(rival) : [];
  const columns = tensor.corner.at(-1) ?? 1;
  const slabSize = columns * (tensor.corner.at(-2) ?? 1);
  const slabs = h("div.slabs");
  cells.forEach((cell, position) => {
    const index = [];
    tensor.corner.reduceRight((rest, size) => {
      index.unshift(rest % size);
      return Math.floor(rest / size);
    }, position);
    if (position % slabSize === 0) {
      const label = index.length > 2 && h("small", `[${index.slice(0, -2).join(", ")}]`);
      slabs.append(h("div", label, h("div.grid", { style: `--columns: ${columns}` })));
    }
    const value = tensor.values[position];
    const title = `[${index.join(", ")}] reads cell ${cell}${value ? `, which holds ${value}` : ""}`;
    const node = h("span.cell", { title }, value ? [shortValue(value), h("small", `@${cell}`)] : cell);
    palette.paint(node, tensor, cell);
    const differs = (own, theirs) => own !== undefined && theirs !== undefined && own !== theirs;
    if (isComparable && (differs(cell, rivalCells[position]) || differs(value, rival.values[position]))) {
      node.classList.add("differs");
    }
    slabs.lastChild.lastChild.append(node);
  });
  return slabs;
}

function figureOf(tensor, palette, rival) {
  const layout = [`shape ${tuple(tensor.sizes)}`, `strides ${tuple(tensor.strides)}`, `offset ${tensor.offset}`];
  if (tensor.contiguous) layout.push(`contiguous: ${tensor.contiguous}`);
  const isClipped = tuple(tensor.corner) !== tuple(tensor.sizes) && !tensor.sizes.includes(0);
  return h("figure",
    h("figcaption", h("b", tensor.name), layout.map((part) => h("span", part))),
    gridOf(tensor, palette, rival),
    isClipped && h("small", `Only the first ${tensor.corner.join(" × ")} are drawn.`));
}

/** `storageLabel` turns a storage's name into its heading. `rivals` are the other side's tensors. */
function memoryMap(tensors, palette, storageLabel, rivals = []) {
  const map = h("div.map");
  for (const group of Map.groupBy(tensors, stripKey).values()) {
    const [{ storage, storage_cells: cells, dtype }] = group;
    const rivalOf = (tensor) => rivals.find(({ name }) => name === tensor.name);
    map.append(h("div.storage",
      h("p", h("b", storageLabel(storage)), ` ${counted(cells, "cell")} of ${dtype}`),
      stripOf(group, palette),
      h("div.figures", group.map((tensor) => figureOf(tensor, palette, rivalOf(tensor))))));
  }
  map.addEventListener("pointerover", ({ target }) => {
    const key = target.closest(".cell")?.dataset.cell;
    for (const node of map.querySelectorAll("[data-cell]")) {
      node.classList.toggle("lit", node.dataset.cell === key);
    }
  });
  return map;
}

