// The class page's charts. They are drawn at the size they are shown, so their text never shrinks.
// A route is { name, colour, dashes, width, totals }, and `totals` are its counts so far.

// Round numbers from low to high, at most `most` of them.
function ticks([low, high], most, least = 0) {
  const rough = Math.max((high - low) / Math.max(most - 1, 1), least);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((each) => each * power >= rough * 0.999) * power;
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, place) => Number(((first + place) * step).toPrecision(12)));
}

// From 0 to 1, unless what matters would then be a sliver.
function rateDomain(rates) {
  const low = rates.reduce((a, b) => Math.min(a, b));
  const high = rates.reduce((a, b) => Math.max(a, b));
  const margin = (high - low) / 4 || 1e-9;
  return high - low > 0.25 ? [0, 1] : [Math.max(low - margin, 0), Math.min(high + margin, 1)];
}

// An axis is { domain, title, whole }. Without `y.labelled`, heights are not numbered.
class Chart {
  constructor(svg, x, y) {
    svg.replaceChildren();
    const { width, height } = svg.getBoundingClientRect();
    const em = parseFloat(getComputedStyle(svg).fontSize);
    const text = (tick) => tick.toLocaleString("en-US", { maximumFractionDigits: 14 });
    const room = (values) => Math.max(0, ...values.map((each) => text(each).length)) * 0.64 * em;
    const yTicks = y.labelled ? ticks(y.domain, height / em / 2.2, y.whole) : [];
    const xRoom = room(ticks(x.domain, 9, x.whole));
    const [top, bottom] = [0.8 * em, height - 2.9 * em];
    const left = Math.max(room(yTicks) + (y.title ? 2 : 0.6) * em, xRoom / 2);
    const right = width - Math.max(xRoom / 2, 0.8 * em);
    const scale =
      ([low, high], from, to) =>
      (value) =>
        from + ((value - low) / (high - low)) * (to - from);
    Object.assign(this, { svg, em, left, right, top, bottom });
    this.x = scale(x.domain, left, right);
    this.y = scale(y.domain, bottom, top);

    for (const tick of yTicks) {
      this.add("path", { class: "grid", d: `M${left} ${this.y(tick)}H${right}` });
      this.text(text(tick), left - 0.5 * em, this.y(tick) + 0.35 * em, "end");
    }
    for (const tick of ticks(x.domain, Math.min((right - left) / (xRoom + em) + 1, 9), x.whole)) {
      this.add("path", { class: "grid", d: `M${this.x(tick)} ${top}V${bottom}` });
      this.text(text(tick), this.x(tick), bottom + 1.3 * em, "middle");
    }
    this.add("path", { class: "axis", d: `M${left} ${bottom}H${right}` });
    this.text(x.title, (left + right) / 2, height - 0.4 * em, "middle");
    if (y.title)
      this.text(y.title, -(top + bottom) / 2, em, "middle").setAttribute(
        "transform",
        "rotate(-90)",
      );
  }

  add(tag, attributes) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return this.svg.appendChild(element);
  }

  text(words, x, y, anchor, kind = "") {
    const element = this.add("text", { x, y, "text-anchor": anchor, class: kind });
    element.textContent = words;
    return element;
  }

  path(points) {
    return (
      "M" + points.map(([x, y]) => `${this.x(x).toFixed(1)} ${this.y(y).toFixed(1)}`).join("L")
    );
  }

  line(points, route) {
    this.add("path", { class: "route", d: this.path(points), ...stroke(route, this.em / 14) });
  }

  // A route's line, with a dot where it stands now.
  trail(points, route) {
    this.line(points, route);
    const [x, y] = points.at(-1);
    this.add("circle", { cx: this.x(x), cy: this.y(y), r: 0.42 * this.em, fill: route.colour });
  }

  // Rings the point where the routes end, and names it at the top or the foot, clear of them.
  finish([x, y], words) {
    this.add("circle", { class: "finish", cx: this.x(x), cy: this.y(y), r: 0.75 * this.em });
    const isAbove = this.y(y) - this.top > 1.4 * this.em;
    const baseline = isAbove ? this.top + 0.4 * this.em : this.bottom - 2 * this.em;
    const edge = baseline + (isAbove ? 0.3 : -1.1) * this.em;
    this.add("path", { class: "axis", d: `M${this.x(x)} ${edge}V${this.y(y)}` });
    this.text(words, this.x(x) + 0.5 * this.em, baseline, "end", "ending");
  }
}

function stroke({ colour, dashes = [], width = 3 }, zoom = 1) {
  const dashed = dashes.map((length) => length * zoom).join(" ");
  return { stroke: colour, "stroke-width": width * zoom, "stroke-dasharray": dashed };
}

// Each route's mean. `along` places a total on the x axis, and `reach` is every mean to come.
function drawMeans(svg, routes, prior, { x, along, reach, target }) {
  const domain = rateDomain(target ? [...reach, target.rate] : reach);
  const chart = new Chart(svg, x, { domain, labelled: true });
  if (target) {
    const y = chart.y(target.rate);
    chart.add("path", { class: "target", d: `M${chart.left} ${y}H${chart.right}` });
    const below = y + 1.2 * chart.em;
    chart.text(target.label, chart.right, below < chart.bottom ? below : y - 0.4 * chart.em, "end");
  }
  const trails = routes.map((route) =>
    route.totals.map((total, step) => [along(total, step), mean(after(prior, total))]),
  );
  trails.forEach((trail, place) => chart.trail(trail, routes[place]));
  return chart;
}

function drawDensities(svg, routes, prior) {
  // Routes that have counted the same share one curve.
  const standing = routes.map((route) => JSON.stringify(route.totals.at(-1)));
  const curves = [...new Set(standing)].map((total) => {
    const sharing = routes.filter((_, place) => standing[place] === total);
    return sharing.length > 1 ? { totals: sharing[0].totals, colour: "#555c64" } : sharing[0];
  });
  const posteriors = curves.map((curve) => after(prior, curve.totals.at(-1)));
  const domain = rateDomain(posteriors.flatMap(bulk));
  const outlines = posteriors.map((shapes) => {
    const [low, high] = bulk(shapes);
    // Midpoints, because a density can be infinite at 0 or 1.
    const rates = Array.from(
      { length: 200 },
      (_, place) => low + ((place + 0.5) / 200) * (high - low),
    );
    return rates.map((rate) => [rate, density(shapes, rate)]);
  });
  const peaks = outlines.map((outline) => Math.max(...outline.map(([, height]) => height)));
  // The scale holds still for low curves, so that a class sees them grow. Beside a spike the
  // other curves would vanish, so then they are all stretched to one height.
  const top = Math.max(...peaks, 6);
  const isStretched = Math.max(...peaks) > 40 * Math.min(...peaks);
  const y = { domain: [0, top * 1.15], title: isStretched ? "density, stretched" : "density" };
  const chart = new Chart(svg, { domain, title: "rate" }, y);
  outlines.forEach((points, place) => {
    const stretch = isStretched ? top / peaks[place] : 1;
    const outline = points.map(([rate, height]) => [rate, height * stretch]);
    const closed = [[outline[0][0], 0], ...outline, [outline.at(-1)[0], 0]];
    chart.add("path", { class: "area", d: chart.path(closed), fill: curves[place].colour });
    chart.line(outline, curves[place]);
  });
  if (curves.length === 1 && routes.length > 1) {
    const [x, anchor] = mean(posteriors[0]) < 0.5 ? [chart.right, "end"] : [chart.left, "start"];
    chart.text(`${routes.length} routes, one curve`, x, chart.top + 1.2 * chart.em, anchor);
  }
}

// Each route as a walk on the grid of failures and successes, which shows why they must meet.
function drawWalks(svg, routes, whole) {
  const axis = (title, most) => ({
    domain: [0, Math.max(most, 1)],
    title,
    whole: 1,
    labelled: true,
  });
  const failures = (total) => total.trials - total.successes;
  const chart = new Chart(
    svg,
    axis("failures", failures(whole)),
    axis("successes", whole.successes * 1.25),
  );
  for (const route of routes)
    chart.trail(
      route.totals.map((total) => [failures(total), total.successes]),
      route,
    );
  return chart;
}
