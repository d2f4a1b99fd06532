"""Every page and action, as generators, so that requests to several sites can be interleaved."""
