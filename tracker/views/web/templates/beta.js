// All the arithmetic of the class page. tests/test_class_page.py holds it against the Python.

const NOTHING = { successes: 0, trials: 0 };

function after(prior, { successes, trials }) {
  return { alpha: prior.alpha + successes, beta: prior.beta + (trials - successes) };
}

function mean({ alpha, beta }) {
  return alpha / (alpha + beta);
}

// The totals before any count and after each. Each time, only the share `kept` is carried over.
function runningTotals(counts, kept = 1) {
  const totals = [NOTHING];
  for (const count of counts) {
    const { successes, trials } = totals.at(-1);
    totals.push({
      successes: successes * kept + count.successes,
      trials: trials * kept + count.trials,
    });
  }
  return totals;
}

// Stirling's series, which is good to ten digits from 10 upwards.
function logGamma(x) {
  if (x < 10) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

function density({ alpha, beta }, rate) {
  const area = logGamma(alpha) + logGamma(beta) - logGamma(alpha + beta);
  return Math.exp((alpha - 1) * Math.log(rate) + (beta - 1) * Math.log1p(-rate) - area);
}

// The rates within six standard deviations of the mean.
function bulk(shapes) {
  const middle = mean(shapes);
  const reach = 6 * Math.sqrt((middle * (1 - middle)) / (shapes.alpha + shapes.beta + 1));
  return [Math.max(middle - reach, 0), Math.min(middle + reach, 1)];
}

function betaText({ alpha, beta }, decimals = 4) {
  return `Beta(${Number(alpha.toFixed(decimals))}, ${Number(beta.toFixed(decimals))})`;
}

// Four decimals, or more where a rate near 0 or 1 would lose its digits.
function rateText(rate) {
  const gap = Math.min(rate, 1 - rate);
  return rate.toFixed(gap >= 0.001 ? 4 : Math.min(2 - Math.floor(Math.log10(gap)), 14));
}

function wholeText(number) {
  return number.toLocaleString("en-US");
}
