"""The formats of annotation tools and of other extractors."""
