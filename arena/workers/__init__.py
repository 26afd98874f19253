"""Jobs, and the pool and the cluster that do them."""
