"""Bytes as text."""

from charset_normalizer import from_bytes

# What the CRMs, Excel and Outlook write unless they are told otherwise.
_USUAL = ["utf_8", "utf_16", "cp1252"]


def usual_encoding(content: bytes) -> str:
    found = from_bytes(content, cp_isolation=_USUAL, threshold=1, preemptive_behaviour=False).best()
    return found.encoding if found else "utf_8"
