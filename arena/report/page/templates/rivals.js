const IN_HEAT_MAP = 24;
const FOR_MANY_RIVALS = 1.7; // widens a 95% margin about as Bonferroni's correction would

// How far one bot is ahead of another on one board. Where they shared too few deals, their scores are compared.
function leadOf(data, board, bot, rival) {
  const met = data.leads[board][Math.max(bot, rival)]?.[Math.min(bot, rival)];
  const [own, theirs] = [bot, rival].map((one) => data.bots[one].scores[board]);
  const lead = met ? met[0] * Math.sign(bot - rival) : own[0] - theirs[0];
  const margin = met ? met[1] : own[1] === null || theirs[1] === null ? null : FOR_MANY_RIVALS * Math.hypot(own[1], theirs[1]);
  const kind = margin === null || Math.abs(lead) <= margin ? "noise" : lead > 0 ? "ahead" : "behind";
  return { lead, margin, kind };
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
