// What both pages are built with. Data reaches a page only as text nodes and attribute values.

/** Keeps all the digits of a 64-bit seed or stride, where the browser hands over the source text. */
function keepLargeIntegers(_key, value, context) {
  const isRounded = typeof value === "number" && !Number.isSafeInteger(value);
  return isRounded && /^-?\d+$/.test(context?.source) ? BigInt(context.source) : value;
}

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent, keepLargeIntegers);

/** h("p.note", {title: "x"}, "text", node): the attributes are optional; false children drop out. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (typeof value === "function") node.addEventListener(name, value);
      else node.setAttribute(name, value);
    }
  }
  for (const child of children.flat(2)) if (child || child === 0) node.append(child);
  return node;
}

const grouped = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const tuple = (items) => `(${items.join(", ")}${items.length === 1 ? "," : ""})`;

/** Shows `items` in `list` a page at a time, and gives a function that shows up to an index. */
function paginate(list, items, render, pageSize) {
  let shown = 0;
  const more = h("button.more", { type: "button" });
  const showUpTo = (end) => {
    while (shown < Math.min(end, items.length)) more.before(render(items[shown], shown++));
    more.hidden = shown === items.length;
    more.textContent = `Show more (${grouped(items.length - shown)} left)`;
  };
  more.addEventListener("click", () => {
    const first = shown;
    showUpTo(shown + 4 * pageSize);
    list.children[first].querySelector("summary").focus();
  });
  list.replaceChildren(more);
  showUpTo(pageSize);
  return (index) => showUpTo(index + 1);
}

function copyButton(label, text) {
  const button = h("button.quiet", { type: "button", "aria-live": "polite" }, label);
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    const copied = navigator.clipboard.writeText(text);
    button.textContent = await copied.then(() => "Copied", () => "Not allowed");
    setTimeout(() => (button.textContent = label), 1500);
  });
  return button;
}

byId("theme").addEventListener("click", () => {
  const root = document.documentElement.style;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.colorScheme = (root.colorScheme || preferred) === "dark" ? "light" : "dark";
});

