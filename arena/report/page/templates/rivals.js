const IN_HEAT_MAP = 24;

// How far one bot's score is ahead of another's on one board, by the same test as "Could be".
function leadOf(data, board, bot, rival) {
  const lead = data.bots[bot].scores[board][0] - data.bots[rival].scores[board][0];
  const isClear = data.clear[board][bot].filter((change) => change <= rival).length % 2;
  const isAhead = data.bots[bot].ranks[board][0] < data.bots[rival].ranks[board][0];
  return { lead, kind: !isClear ? "noise" : isAhead ? "ahead" : "behind" };
}

// Its lead in only the deals that they shared, if those were enough.
function leadWhenTheyMet(data, board, bot, rival) {
  const met = data.leads[board][Math.max(bot, rival)]?.[Math.min(bot, rival)];
  return met ? `${signed(met[0] * Math.sign(bot - rival), data.decimals)} ±${met[1].toFixed(data.decimals)}` : "";
}

function rankedOn(data, board) {
  const ranked = [...data.bots.keys()].filter((bot) => data.bots[bot].scores[board]);
  return ranked.sort((one, other) => data.bots[other].scores[board][0] - data.bots[one].scores[board][0]);
}

const linkTo = (bot, label = bot.name) => element("a", { href: `#${bot.id}`, title: bot.name }, element("bdi", {}, label));

function drawHeatMap(data, board) {
  if (!byId("heat")) return;
  const ranked = rankedOn(data, board);
  const bots = ranked.slice(0, IN_HEAT_MAP);
  const labels = shortened(bots.map((bot) => data.bots[bot].name));
  const leads = bots.map((bot) => bots.map((rival) => bot !== rival && leadOf(data, board, bot, rival)));
  const widest = Math.max(...leads.flat().map((found) => Math.abs(found.lead ?? 0)));
  const cell = (found) =>
    found
      ? element("td", { class: found.kind, style: `--strength:${Math.abs(found.lead) / widest || 0}` }, signed(found.lead, widest >= 100 ? 0 : 1))
      : element("td", { class: "blank" });
  const headings = ["", ...bots.map((bot, place) => element("bdi", { title: data.bots[bot].name }, labels[place]))];
  const rows = leads.map((row, place) => [linkTo(data.bots[bots[place]], labels[place]), ...row.map(cell)]);
  byId("heat").replaceChildren(table(bots.length > 10 ? "heat dense" : "heat", headings, rows));
  byId("heat-size").textContent = board ? `, at ${data.boards[board]}` : "";
  byId("heat-more").hidden = ranked.length === bots.length;
}
