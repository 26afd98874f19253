{% include "scripts.js" %}
{% include "forms.js" %}
{% include "plain_box.js" %}
{% include "monaco.js" %}
{% include "drafts.js" %}
{% include "editor.js" %}
{% include "projector.js" %}
{% include "live.js" %}
