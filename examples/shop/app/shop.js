// The whole shop: no server, and its state in localStorage.

const PASSWORD = "oolong-42";
const EXPRESS_CENTS = 490;

const state = JSON.parse(localStorage.shop ?? '{"basket": {}}');
const $ = (selector, root = document) => root.querySelector(selector);
const euros = (cents) => `€${(cents / 100).toFixed(2)}`;
const teaNamed = (name) => teas.find((tea) => tea.name === name);

// make copies a template, and writes texts into the parts that selectors name.
function make(template, texts = {}) {
  const element = $(`#${template}`).content.cloneNode(true);
  for (const [selector, text] of Object.entries(texts)) $(selector, element).textContent = text;
  return element;
}

const show = (page) => $("main").replaceChildren(page);

function save() {
  localStorage.shop = JSON.stringify(state);
  $("nav").hidden = !state.user;
  $("#greeting").textContent = `Hello, ${state.user}`;
  $("#basket-count").textContent = Object.values(state.basket).reduce((a, b) => a + b, 0);
}

function add(name, count) {
  state.basket[name] = (state.basket[name] ?? 0) + count;
  if (state.basket[name] === 0) delete state.basket[name];
  save();
}

function showSignIn() {
  show(make("sign-in-page"));
  $("form").oninput = () => ($("form button").disabled = !$("#email").value || !$("#password").value);
  $("form").onsubmit = (event) => {
    event.preventDefault();
    $(".error").hidden = $("#password").value === PASSWORD;
    if (!$(".error").hidden) return;
    state.user = $("#email").value.split("@")[0].replace(/^./, (first) => first.toUpperCase());
    route();
  };
}

function makeTea(template, tea, texts) {
  const element = make(template, { ".name": tea.name, ".notes": `${tea.kind} · ${tea.notes}`, ".price": euros(tea.cents), ...texts });
  $(".picture", element).style.setProperty("--hue", tea.hue);
  $(".name", element).href = `#tea/${tea.name}`;
  Object.assign($("button", element), { ariaLabel: `Add ${tea.name}`, onclick: () => add(tea.name, 1) });
  return element;
}

function showTeas() {
  show(make("teas-page"));
  $("#kind").append(...Object.keys(kinds).map((kind) => new Option(kind)));
  const list = () => {
    const words = $("#search").value.toLowerCase();
    const found = teas.filter((tea) => tea.kind.startsWith($("#kind").value) && tea.name.toLowerCase().includes(words));
    $("#found").textContent = found.length === 1 ? "1 tea" : `${found.length} teas`;
    $(".grid").replaceChildren(...found.map((tea) => makeTea("tea-card", tea)));
  };
  $(".heading").oninput = list;
  list();
}

function showTea(tea) {
  show(makeTea("tea-page", tea, { ".brewing": `Steep for ${tea.minutes} minutes at ${tea.degrees} °C.` }));
}

function makeLine([name, count]) {
  const line = make("basket-line", { ".name": name, ".count": count, ".price": euros(count * teaNamed(name).cents) });
  Object.assign($(".less", line), { ariaLabel: `One less ${name}`, onclick: () => (add(name, -1), showBasket()) });
  Object.assign($(".more", line), { ariaLabel: `One more ${name}`, onclick: () => (add(name, 1), showBasket()) });
  return line;
}

function showBasket() {
  const lines = Object.entries(state.basket);
  const total = euros(lines.reduce((sum, [name, count]) => sum + count * teaNamed(name).cents, state.express ? EXPRESS_CENTS : 0));
  show(make("basket-page", { "#total": total }));
  $(lines.length > 0 ? "#empty" : "form").hidden = true;
  $("form ul").append(...lines.map(makeLine));
  $("#express").checked = state.express;
  $("#express").onchange = () => ((state.express = !state.express), save(), showBasket());
  $("form").onsubmit = (event) => {
    event.preventDefault();
    state.basket = {};
    save();
    show(make("thanks-page", { h1: `Thank you, ${state.user}`, p: `You paid ${total}.` }));
  };
}

function route() {
  save();
  const [page, name] = decodeURIComponent(location.hash.slice(1)).split("/");
  if (!state.user) showSignIn();
  else if (page === "basket") showBasket();
  else if (teaNamed(name)) showTea(teaNamed(name));
  else showTeas();
  scrollTo(0, 0);
}

$("#sign-out").onclick = () => ((state.user = undefined), route());
onhashchange = route;
history.scrollRestoration = "manual";
route();
