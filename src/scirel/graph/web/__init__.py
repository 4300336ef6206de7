"""The graph's web page: its generator, template, stylesheet and scripts."""
