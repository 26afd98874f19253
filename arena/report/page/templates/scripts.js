{% include "elements.js" %}
{% include "tables.js" %}
{% include "rivals.js" %}
{% include "bot.js" %}
{% include "replay.js" %}
{% include "standings.js" %}
