"""A class: its people, a course site's downloads and sheets, and marks. Nothing here stores anything."""
