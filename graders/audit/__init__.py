"""The audit: right and wrong variants of a reference's journal, which the grader must tell apart."""
