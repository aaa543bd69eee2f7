// The shop uses what makes screenshots flaky elsewhere: a request, a debounce, animations, the date and Math.random.

/** @typedef {{id: string, name: string, price: number}} Plant */

const SHIPPING = 4.9;
const DAY_MS = 86_400_000;

/** @type {Plant[]} */
const plants = await fetch("plants.json").then((response) => response.json()).catch(() => []);
/** How many of each plant are in the cart. */
const cart = new Map(plants.slice(1, 3).map((plant, index) => [plant, index + 1]));

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {number} amount */
const dollars = (amount) => `$${amount.toFixed(2)}`;

/**
 * @param {string} tag
 * @param {object} properties
 * @param {...(Node | string)} children
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showCart() {
  const lines = [...cart].map(([plant, count]) => ({ label: `${count} × ${plant.name}`, cost: count * plant.price }));
  lines.push({ label: "Shipping", cost: SHIPPING });
  find("#lines").replaceChildren(
    ...lines.map(({ label, cost }) => element("tr", {}, element("td", {}, label), element("td", {}, dollars(cost)))),
  );
  find(".total").textContent = dollars(lines.reduce((sum, line) => sum + line.cost, 0));
}

/** @param {Plant} plant */
function plantCard(plant) {
  const onclick = () => {
    cart.set(plant, (cart.get(plant) ?? 0) + 1);
    console.log(`Added ${plant.name}`);
    showCart();
  };
  return element("li", { className: "plant", id: plant.id },
    element("img", { src: `plants/${plant.id}.svg`, alt: "" }),
    element("h3", {}, plant.name),
    element("p", { className: "price" }, dollars(plant.price)),
    element("button", { className: "add", onclick }, "Add"));
}

/** @param {string} query */
function showPlants(query) {
  const found = plants.filter((plant) => plant.name.toLowerCase().includes(query.trim().toLowerCase()));
  find("#plants").replaceChildren(...found.map(plantCard));
  find("#nothing").hidden = found.length > 0 || plants.length === 0;
}

const search = /** @type {HTMLInputElement} */ (find("#search"));
let debounce = 0;
search.oninput = () => {
  window.clearTimeout(debounce);
  debounce = window.setTimeout(() => showPlants(search.value), 250);
};

const arrival = new Date(Date.now() + 3 * DAY_MS).toLocaleDateString("en-US", { month: "long", day: "numeric" });
find("#delivery").textContent = `Arrives by ${arrival}`;
find("#buy").onclick = () => {
  const number = Math.floor(10_000 + Math.random() * 90_000);
  console.log(`Placed order ${number}`);
  find("#order").textContent = `Order ${number} arrives by ${arrival}.`;
  /** @type {HTMLDialogElement} */ (find("#receipt")).showModal();
};

find("#outage").hidden = plants.length > 0;
showPlants("");
showCart();
