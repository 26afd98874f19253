"""The site's templates, on top of the report's."""

from functools import cache, lru_cache

import segno
from markdown_it import MarkdownIt
from markupsafe import Markup

from arena.authoring.report.rendering import templates_with_reviews
from arena.entries.tracebacks import place_in

pages = templates_with_reviews(__package__)
pages.globals.update(place_in=place_in)


# With no HTML and no pictures, it can hold no script and load nothing.
_markdown = MarkdownIt("js-default").disable("image")


@lru_cache(100)
def as_html(markdown: str) -> Markup:
    return Markup(_markdown.render(markdown))


@cache
def qr_code(address: str) -> Markup:
    return Markup(
        segno.make_qr(address).svg_inline(
            omitsize=True, light="#fff", border=2, title="QR code for this site"
        )
    )
