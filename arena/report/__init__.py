"""Results put into words, tables, files and the web page."""
