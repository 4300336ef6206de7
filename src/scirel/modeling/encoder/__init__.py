"""Pretrained Transformer encoders: running them layer by layer, and the pair classifier on top of one."""
