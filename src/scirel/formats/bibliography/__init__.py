"""The exports of reference managers and literature databases. Each record is a document."""
