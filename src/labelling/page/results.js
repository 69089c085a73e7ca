// The screen of the shares, over time, with the posts behind them.

import { askUntilDone } from "./api.js";
import { bestGuess, postsIn, rangeBar, reach, timeChart, withoutStrays } from "./chart.js";
import { button, fill, h, linkTo, oneAtATime, switcher } from "./dom.js";
import { downloads } from "./downloads.js";
import { postList } from "./list.js";
import { fillLater } from "./notices.js";
import { savedVersion, session, watch } from "./session.js";
import { percent, range, say } from "./wording.js";

/** @import {Period, Results} from "./api.js" */

/** The period that gives a readable number of columns. @returns {Period} */
export function usualPeriod() {
  return session.status.crawl.period ?? "day";
}

/**
 * @param {Period} by
 * @param {AbortSignal} signal
 * @returns {Promise<Results>}
 */
export async function loadResults(by, signal) {
  return askUntilDone({ results: { by, asOf: await savedVersion() } }, signal);
}

/** @param {AbortSignal} signal */
export function resultsScreen(signal) {
  const [element, body] = [h("div", "results"), h("div", "results-body")];
  const nextSignal = oneAtATime(signal);
  /** @type {View} */
  const view = { period: usualPeriod(), topic: null, reload };
  const top = h("div", "row");

  function reload() {
    const current = nextSignal();
    fill(top, h("h1", "grow", say.sharesTitle), downloads(view.period, false, signal));
    fillLater(body, say.computing, current, async () => {
      const results = await loadResults(view.period, current);
      const { version } = session.status;
      const update = button(say.update, reload);
      watch(
        () => session.status.version,
        () => (update.hidden = session.status.version === version),
        current,
      );
      fill(top, h("h1", {}, say.sharesTitle), basis(results), update, downloads(view.period, true, signal));
      return panes(results, view, current);
    });
  }
  reload();
  fill(element, top, body);
  return element;
}

/** @typedef {{period: Period, topic: number | null, reload: () => void}} View What is kept when the results are loaded again. */

/**
 * What the shares rest on, and what would make them firmer.
 * @param {Results} results
 */
function basis({ shares, labels, checkRefused }) {
  const { outdated } = session.status.check;
  const counted = say.basis(shares.all.posts, labels);
  if (shares.check && outdated === 0)
    return h("p", "muted grow basis", counted, " ", say.corrected(shares.check.labelled));
  const warning = checkRefused
    ? say.checkRefused(checkRefused)
    : shares.check
      ? say.checkOutdated(outdated)
      : say.uncorrected;
  return h("p", "muted grow basis", counted, " ", h("span", "doubt", warning), " ", linkTo(say.goCheck, "check", ""));
}

/**
 * @param {Results} results
 * @param {View} view
 * @param {AbortSignal} signal
 */
function panes(results, view, signal) {
  const { all, topics } = results.shares;
  const order = [...topics.keys()].sort((a, b) => bestGuess(all.shares[b]) - bestGuess(all.shares[a]));
  const top = Math.max(...all.shares.map(reach), 0.01);
  const detail = h("section", "card detail");
  const nextSignal = oneAtATime(signal);
  const rows = order.map((at) => {
    const share = all.shares[at];
    return h(
      "button",
      { type: "button", className: "share", title: topics[at], onclick: () => choose(at) },
      h("span", "name", topics[at]),
      rangeBar(bestGuess(share), share.corrected, top),
      h("span", "figure", percent(bestGuess(share))),
      share.corrected && h("small", {}, range(share.corrected)),
    );
  });

  /** @param {number} at */
  function choose(at) {
    view.topic = results.topics[at];
    for (const [place, row] of rows.entries()) row.ariaPressed = String(order[place] === at);
    fill(detail, ...topicDetail(results, at, view, nextSignal()));
    detail.scrollTop = 0;
  }
  choose(order.find((at) => results.topics[at] === view.topic) ?? order[0]);
  return [h("section", "card shares", ...rows), detail];
}

/**
 * @param {Results} results
 * @param {number} at The topic's place among the shares.
 * @param {View} view
 * @param {AbortSignal} signal
 */
function topicDetail({ shares, topics }, at, view, signal) {
  const allDated = shares.groups.filter((group) => group.start !== null);
  const dated = withoutStrays(allDated);
  const strays = postsIn(allDated) - postsIn(dated);
  const undated = shares.groups.find((group) => group.start === null);
  const [chart, posts] = [h("div"), h("div")];
  const nextSignal = oneAtATime(signal);

  /** @param {string | null} group */
  function choose(group) {
    if (dated.length > 0) fill(chart, timeChart(dated, { topic: at, period: view.period, chosen: group, choose }));
    const among = { tagged: { topic: topics[at], by: view.period, group } };
    fill(posts, h("h3", {}, say.postsBehind(group)), postList({ among }, { empty: say.noTaggedPosts }, nextSignal()));
  }
  choose(null);

  /** @type {Period[]} */
  const periods = ["day", "week", "month"];
  const chooser = switcher(
    periods.map((period) => [period, say.periods[period]]),
    view.period,
    (period) => {
      view.period = period;
      view.reload();
    },
  );
  const notes = [
    dated.length === 0 && say.noDates,
    undated && say.undated(undated.posts),
    strays > 0 && say.strays(strays),
  ];
  const note = notes.filter(Boolean).join(" ");
  const heading = h("div", "row", h("h2", "grow", shares.topics[at]), dated.length > 0 && chooser);
  return [heading, chart, note && h("p", "muted note", note), posts];
}
