"""Read-only queries and the view data derived from them."""
