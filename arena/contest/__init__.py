"""A live contest: who may enter, their uploads, the process that judges and plays, and the site."""
