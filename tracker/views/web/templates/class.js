// The class page's controls. Each changes the state, and then `show` draws the whole page from it.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

let actName = "watch";
let prior = { ...lesson.prior };
let player = null;

function show() {
  const act = acts[actName];
  const moment = act.step === act.steps ? "end" : act.step ? "middle" : "start";
  for (const part of all("[data-act], [data-when]")) {
    const { act = actName, when = moment } = part.dataset;
    part.hidden = !act.includes(actName) || !when.includes(moment);
  }
  document.body.dataset.showing = actName;
  for (const tab of all("nav button")) tab.setAttribute("aria-current", tab.dataset.go === actName);
  age.kept = one("#kept").valueAsNumber;
  for (const part of all("[data-if]"))
    part.hidden = (part.dataset.if === "met") !== (age.kept === 1);

  const { routes, words } = act.draw(one("#left svg"), one("#right svg"), prior);
  words.prior = betaText(prior);
  for (const blank of all("[data-say]")) {
    const text = String(words[blank.dataset.say] ?? "");
    if (blank.textContent !== text) blank.textContent = text; // or a screen reader would repeat it
  }
  one("#readout").replaceChildren(...routes.map(card));
  showPiles();
  Object.assign(one("#step"), { max: watch.steps, value: watch.step });
  one("[data-do=play]").textContent = player ? "Pause" : "Play";
}

function card(route) {
  const item = one("#card").content.cloneNode(true);
  const counted = route.counted ?? route.totals;
  const { successes, trials } = counted.at(-1);
  const posterior = after(prior, route.totals.at(-1));
  for (const [name, value] of Object.entries(stroke({ ...route, width: 4 })))
    one("path", item).setAttribute(name, value);
  one(".name span", item).textContent = route.name;
  one(".count", item).textContent = `${successes}/${trials}`;
  one(".beta", item).textContent = betaText(posterior, route.decimals);
  one(".mean b", item).textContent = rateText(mean(posterior));
  one(".tape", item).style.backgroundImage = tape(counted, acts[actName].trials);
  return item;
}

// A route's order as a strip. A step of several trials is the greener the more of them succeeded.
function tape(totals, length) {
  const bands = totals.slice(1).map((total, step) => {
    const before = totals[step];
    const share = (total.successes - before.successes) / (total.trials - before.trials || 1);
    return `color-mix(in srgb, var(--success) ${share * 100}%, var(--failure)) 0 ${(total.trials / length) * 100}%`;
  });
  return `linear-gradient(to right, ${[...bands, "transparent 0 100%"].join()})`;
}

function showPiles() {
  for (const button of all("[data-pile]")) {
    const pile = build.pile(button.dataset.pile);
    one("b", button).textContent = wholeText(pile.reduce((sum, count) => sum + count.trials, 0));
    // Taken seeds leave their outline, so that the pile keeps its size under a tapping finger.
    const seeds = one(".seeds", button);
    while (seeds.children.length < pile.length) seeds.append(document.createElement("i"));
    [...seeds.children].forEach((seed, place) =>
      seed.classList.toggle("taken", place >= pile.length),
    );
    button.setAttribute("aria-disabled", !pile.length);
  }
  for (const button of all("[data-test]")) {
    button.setAttribute("aria-disabled", age.taken.includes(lesson.tests[button.dataset.test]));
  }
}

function pause() {
  clearInterval(player);
  player = null;
}

function play(act) {
  if (act.step === act.steps) act.restart();
  const tick = () => {
    act.forward();
    if (act.step === act.steps) pause();
    show();
  };
  player = setInterval(tick, Math.min(10_000 / act.steps, 900));
}

const actions = {
  forward: (act) => act.step < act.steps && act.forward(),
  back: (act) => act.step > 0 && act.back(),
  restart: (act) => act.restart(),
  finish: (act) => {
    while (act.step < act.steps) act.forward();
  },
  play: (act, wasPlaying) => wasPlaying || play(act),
  success: (act) => act === build && build.take(build.pile("success")[0]),
  failure: (act) => act === build && build.take(build.pile("failure")[0]),
};

function perform(action) {
  const wasPlaying = player !== null;
  pause();
  action(acts[actName], wasPlaying);
  show();
}

function setPrior(shapes, typedIn) {
  prior = shapes;
  for (const input of all("[data-shape]"))
    if (input !== typedIn) input.value = prior[input.dataset.shape];
  one("#bad-prior").hidden = true;
  show();
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const { go, pile, test, prior, do: action } = button.dataset;
  if (go) perform(() => (actName = go));
  if (action || pile) perform(actions[action ?? pile]);
  if (test) perform(() => age.take(lesson.tests[test]));
  if (prior) {
    const [alpha, beta] = prior.split(",").map(Number);
    setPrior({ alpha, beta });
  }
});

document.addEventListener("input", ({ target }) => {
  const { shape } = target.dataset;
  if (target.id === "step") perform(() => (watch.step = target.valueAsNumber));
  else if (!shape) show();
  else if (target.validity.valid) setPrior({ ...prior, [shape]: target.valueAsNumber }, target);
  else one("#bad-prior").hidden = false;
});

// A control that was worked by mouse or finger gives the keys back to the lesson.
document.addEventListener("click", (event) => {
  if (event.detail > 0) event.target.closest("button, [type=range]")?.blur();
});

const KEYS = {
  ArrowRight: "forward",
  ArrowLeft: "back",
  Home: "restart",
  End: "finish",
  " ": "play",
  s: "success",
  f: "failure",
};

document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  const isTaken = event.target.matches(event.key === " " ? "button" : "input");
  if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  perform(actions[action]);
});

setPrior(prior);
const sizes = new ResizeObserver(() => requestAnimationFrame(show));
for (const frame of all("figure div")) sizes.observe(frame);
