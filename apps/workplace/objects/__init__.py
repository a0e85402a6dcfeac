"""Objects: each is declared once, and its pages, forms and services follow from that."""
