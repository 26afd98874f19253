{% include "scripts.js" %}
{% include "forms.js" %}
{% include "live.js" %}
