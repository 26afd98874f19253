"""A live contest, apart from the web: who may enter, their uploads, and the process that judges and plays."""
