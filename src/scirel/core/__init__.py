"""The document record, the label schema, and the utilities that every other package imports."""
