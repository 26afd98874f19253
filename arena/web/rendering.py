"""The site's templates, on top of the report's."""

from jinja2 import ChoiceLoader, PackageLoader

from arena.report.page.rendering import REPORT_TEMPLATES, templates

pages = templates.overlay(
    loader=ChoiceLoader([PackageLoader(__package__), REPORT_TEMPLATES]), auto_reload=False
)
