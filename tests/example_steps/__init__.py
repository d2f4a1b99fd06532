"""Mixins with the `do_*` methods of the example runner. Their parameters are the JSON keys."""
