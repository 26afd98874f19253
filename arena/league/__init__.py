"""From a league file to played batches: who meets whom, and the workers that play them."""
