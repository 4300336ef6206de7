"""The readers that turn a PDF into `Page` objects. Each imports its library on first use."""
