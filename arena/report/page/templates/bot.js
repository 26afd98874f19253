const card = (title, ...children) => element("div", { class: "card" }, title && element("h3", {}, title), ...children);
const note = (text) => element("p", { class: "note" }, text);

function figuresOf(data, bot) {
  const figure = (title, text) => {
    const [value, margin] = text.split(" ");
    return value && element("div", {}, element("dt", {}, title), element("dd", {}, value, " ", margin && element("small", {}, margin)));
  };
  const sizes = data.boards.map((title, board) => [title, ...bot.figures[board].slice(0, -1)]).slice(1);
  return card(
    "",
    bot.note && element("p", {}, bot.note),
    bot.result && element("p", { class: "result" }, bot.result),
    element("dl", { class: "figures" }, ...data.headings.map((title, at) => figure(title, bot.figures[0][at])), figure("Faults", number(bot.faults))),
    bot.profile && sizes.length > 0 && table("plain sizes", ["", ...data.headings.slice(0, -1)], sizes),
    bot.plain[0] && note(`Its plain means, with the luck of the cards left in: ${bot.plain[0]} and ${bot.plain[1]} chips.`),
    bot.sha256 && note(`SHA-256 of its code: ${bot.sha256}`),
  );
}

function rivalsOf(data, board, own) {
  const words = { ahead: "ahead", behind: "behind", noise: "too close" };
  const haveMet = !data.gauntlet && data.leads[board].length > 0;
  const headings = ["Rival", "Rank", "Lead", "Result", ...(haveMet ? ["At one table"] : [])];
  const rows = rankedOn(data, board)
    .filter((rival) => rival !== own)
    .map((rival) => {
      const { lead, kind } = leadOf(data, board, own, rival);
      const [rank] = data.bots[rival].ranks[board];
      const met = haveMet ? [leadWhenTheyMet(data, board, own, rival)] : [];
      return [linkTo(data.bots[rival]), String(rank), signed(lead, data.decimals), element("td", { class: kind }, words[kind]), ...met];
    });
  const list = element("div", { class: "rivals", tabindex: 0, role: "group", "aria-label": "Rivals" });
  const draw = (wanted) =>
    list.replaceChildren(table("plain", headings, rows.filter(([link]) => folded(link.title).includes(wanted))));
  const search = element("input", { type: "search", id: "find-rival", class: "search", placeholder: "Find a rival", "aria-label": "Find a rival" });
  const canSearch = rows.length > 8;
  search.value = canSearch ? chosen.rival : "";
  search.addEventListener("input", () => draw(folded((chosen.rival = search.value))));
  draw(folded(search.value));
  return card(
    "",
    element("div", { class: "bar" }, element("h3", {}, `Against each rival${board ? `, at ${data.boards[board]}` : ""}`), canSearch && search),
    note(`The gap between their scores, in ${data.unit}. It is too close if luck could put the two the other way round.${haveMet ? " “At one table” counts only the deals that both played." : ""}`),
    list,
  );
}

function rateCell(profile, at, [, , kind, cases, enough]) {
  const [total, count] = profile.slice(2 * at);
  if (!count) return element("td", {}, "–");
  const rate = total / count;
  const share = rate > 0 && rate < 0.005 ? "<1%" : `${Math.round(100 * rate)}%`;
  const text = { share, amount: number(Math.round(rate)) }[kind];
  const few = count < enough && element("small", {}, `from only ${count} ${cases}${count === 1 ? "" : cases.endsWith("h") ? "es" : "s"}`);
  return element("td", { style: `--share:${kind === "share" ? rate : 0}` }, text, few);
}

function habitsOf(data, bot) {
  const [leader] = data.bots;
  const others = leader !== bot && leader.scores[0] && leader.profile ? [["Field", data.field], ["Leader", leader.profile]] : [["Field", data.field]];
  const columns = [["This bot", bot.profile], ...others];
  const known = [...data.rates.entries()].filter(([at]) => data.field[2 * at + 1]);
  const groups = [...new Set(known.map(([, [group]]) => group))].map((title) => {
    const rows = known.filter(([, [group]]) => group === title).map(([at, rate]) => [rate[1], ...columns.map(([, profile]) => rateCell(profile, at, rate))]);
    return card(title, table("plain", ["", ...columns.map(([heading]) => heading)], rows));
  });
  return element("div", { class: "columns habits" }, ...groups);
}

// The view of the bot that the address names, if it names one.
function drawView(data, board, reveal) {
  const own = data.bots.findIndex((bot) => `#${bot.id}` === location.hash);
  const bot = data.bots[own];
  if (!bot) return byId("view").replaceChildren();
  const heading = element("div", { class: "bar" }, element("h2", {}, element("bdi", {}, bot.name)), element("a", { href: "#standings", class: "on-screen" }, "Back to the standings"));
  const rivals = bot.scores[board] && rankedOn(data, board).length > 1 && rivalsOf(data, board, own);
  const view = element("section", { id: bot.id, tabindex: -1 }, heading, figuresOf(data, bot), rivals, bot.profile && habitsOf(data, bot));
  byId("view").replaceChildren(view);
  if (reveal) {
    view.focus({ preventScroll: true });
    view.scrollIntoView();
  }
}
