"""Serving: the gateway, the two servers, background work and the public address."""
