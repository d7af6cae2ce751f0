// The three acts. Each can go `forward`, `back` and `restart`, and knows its `step`, `steps` and `trials`.
// Its `draw` fills the two charts, and returns the routes for the readout and the words to say.

const YOURS = { name: "your route", colour: "#222222", width: 4.5 };
const EARLIER = { colour: "#b5b5b5", width: 2 };

function styled(route, place) {
  const { colours, dashes } = lesson;
  return {
    ...route,
    colour: colours[place % colours.length],
    dashes: dashes[place % dashes.length],
  };
}

function pick(choices) {
  return choices[Math.floor(Math.random() * choices.length)];
}

const given = lesson.routes.map(({ name, successes, trials }, place) =>
  styled(
    { name, totals: trials.map((trials, stop) => ({ successes: successes[stop], trials })) },
    place,
  ),
);
const whole = given[0].totals.at(-1);

function givenBy(trials) {
  const reached = lesson.stops.findLastIndex((stop) => stop <= trials) + 1;
  return given.map((route) => ({ ...route, totals: route.totals.slice(0, reached) }));
}

// The means of the lot's own counts, with room for every route that may yet be drawn.
function drawLot(svg, routes, prior, possible, isOver) {
  const chart = drawMeans(svg, routes, prior, {
    x: { domain: [0, whole.trials], title: `${lesson.unit} seen`, whole: 1 },
    along: (total) => total.trials,
    reach: possible.map((total) => mean(after(prior, total))),
    target: lesson.target,
  });
  const end = after(prior, whole);
  if (isOver) chart.finish([whole.trials, mean(end)], betaText(end));
}

function lotWords(prior, seen) {
  const end = after(prior, whole);
  return {
    end: seen === whole.trials ? betaText(end) : "",
    progress: `${wholeText(seen)} of ${wholeText(whole.trials)} seen`,
  };
}

const watch = {
  step: 0,
  steps: lesson.stops.length - 1,
  trials: whole.trials,
  forward() {
    this.step += 1;
  },
  back() {
    this.step -= 1;
  },
  restart() {
    this.step = 0;
  },
  draw(left, right, prior) {
    const routes = givenBy(lesson.stops[this.step]);
    drawLot(
      left,
      routes,
      prior,
      given.flatMap((route) => route.totals),
      this.step === this.steps,
    );
    drawDensities(right, routes, prior);
    return { routes, words: lotWords(prior, lesson.stops[this.step]) };
  },
};

// A large lot is dealt in handfuls, so that any pile can be tapped through.
const handful = whole.trials <= 60 ? 1 : ticks([0, whole.trials], 61, 1)[1];

function pileOf(size, isSuccess) {
  return Array.from({ length: Math.ceil(size / handful) }, (_, place) => {
    const trials = Math.min(handful, size - place * handful);
    return { successes: isSuccess ? trials : 0, trials };
  });
}

// What the last two acts share: the student takes counts from `all`, one at a time.
class Dealing {
  taken = [];
  constructor(all) {
    this.all = all;
  }
  get step() {
    return this.taken.length;
  }
  get steps() {
    return this.all.length;
  }
  get trials() {
    return runningTotals(this.all).at(-1).trials;
  }
  get left() {
    return this.all.filter((count) => !this.taken.includes(count));
  }
  take(count) {
    if (this.left.includes(count)) this.taken.push(count);
  }
  forward() {
    this.take(pick(this.left));
  }
  back() {
    this.taken.pop();
  }
  restart() {
    this.taken = [];
  }
}

class Building extends Dealing {
  tried = new Map();

  pile(kind) {
    return this.left.filter((count) => count.successes > 0 === (kind === "success"));
  }

  draw(left, right, prior) {
    const totals = runningTotals(this.taken);
    const isOver = this.step === this.steps;
    if (isOver) this.tried.set(JSON.stringify(totals), { ...EARLIER, totals });
    const others = givenBy(totals.at(-1).trials).map((route) => ({ ...route, width: 2 }));
    const drawn = [...this.tried.values(), ...others, { ...YOURS, totals }];
    const failures = whole.trials - whole.successes;
    const extremes = [
      { successes: 0, trials: failures },
      { successes: whole.successes, trials: whole.successes },
    ];
    drawLot(left, drawn, prior, extremes, isOver);
    const walks = drawWalks(right, drawn, whole);
    const sums = `${prior.alpha} + ${whole.successes}, ${prior.beta} + ${failures}`;
    if (isOver && failures)
      walks.finish([failures, whole.successes], sums.length < 26 ? `Beta(${sums})` : "");
    const words = {
      tried: this.tried.size,
      handful: handful > 1 ? `A tap takes up to ${wholeText(handful)}.` : "",
    };
    return {
      routes: [drawn.at(-1), ...others],
      words: { ...lotWords(prior, totals.at(-1).trials), ...words },
    };
  }
}

class Ageing extends Dealing {
  kept = 1;

  draw(left, right, prior) {
    const orders = [
      { ...styled({ name: "as it happened" }, 3), counts: this.all },
      { ...styled({ name: "backwards" }, 2), counts: this.all.toReversed() },
      { ...YOURS, name: "your order", width: 3, counts: this.taken },
    ];
    const fold = (kept) =>
      orders.map((order) => ({
        ...order,
        totals: runningTotals(order.counts.slice(0, this.step), kept),
      }));
    const axes = {
      x: { domain: [0, this.steps], title: "tests so far", whole: 1 },
      along: (_, step) => step,
      reach: [0, 1],
    };
    const [plain, faded] = [fold(1), fold(this.kept)];
    const end = after(prior, plain[0].totals.at(-1));
    const oneRate = drawMeans(left, plain, prior, axes);
    drawMeans(right, faded, prior, axes);
    if (this.step === this.steps) oneRate.finish([this.steps, mean(end)], betaText(end));
    // The readout keeps the counts as they were made, beside the Beta of the faded ones.
    const routes = faded.map((route, place) => ({
      ...route,
      counted: plain[place].totals,
      decimals: 1,
    }));
    const progress = `${this.step} of ${this.steps} tests`;
    return {
      routes,
      words: { end: betaText(end), progress, kept: `${Math.round(this.kept * 100)}%` },
    };
  }
}

const build = new Building([
  ...pileOf(whole.successes, true),
  ...pileOf(whole.trials - whole.successes, false),
]);
const age = new Ageing(lesson.tests);
const acts = { watch, build, age };
