{% include "scripts.js" %}
{% include "forms.js" %}
{% include "editor.js" %}
{% include "projector.js" %}
{% include "live.js" %}
