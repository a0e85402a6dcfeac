"""The language of the search box, which mail rules share."""

import re
from dataclasses import dataclass

from django.core.exceptions import ValidationError

MAX_QUERY = 500
MAX_TERMS = 30
MAX_DEPTH = 5

OPERATORS = frozenset(
    {"from", "to", "cc", "bcc", "subject", "label", "in", "is", "has", "filename"}
    | {"before", "after", "older_than", "newer_than"}
)

_TOKEN = re.compile(
    r"""(?P<close>\))
      | (?P<minus>-)?(?:(?P<operator>[a-zA-Z_]+):)?
        (?:(?P<open>\()|"(?P<phrase>[^"]*)"?|(?P<word>[^\s()"]+))""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Term:
    """A word or phrase, under an operator such as `from` or under none."""

    operator: str
    value: str


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class Every:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Either:
    parts: tuple["Node", ...]


Node = Term | Not | Every | Either


def parse(query: str) -> Every:
    """Read a query. `OR` binds tighter than the space between terms; quotes and brackets close themselves."""
    if len(query) > MAX_QUERY:
        raise ValidationError(f"A search can have up to {MAX_QUERY} characters.")
    tokens = list(_TOKEN.finditer(re.sub("[“”]", '"', query.replace("\0", " "))))
    if len(tokens) > MAX_TERMS:
        raise ValidationError(f"A search can have up to {MAX_TERMS} terms.")
    return _group(tokens[::-1], operator="", depth=0)


def terms(node: Node) -> list[Term]:
    """The terms that a match can have, which leaves out those under a minus."""
    if isinstance(node, Term):
        return [node]
    return [] if isinstance(node, Not) else [term for part in node.parts for term in terms(part)]


def _group(tokens: list[re.Match[str]], *, operator: str, depth: int) -> Every:
    if depth > MAX_DEPTH:
        raise ValidationError(f"Brackets can nest up to {MAX_DEPTH} deep.")
    parts: list[Node] = []
    joining = False
    while tokens:
        token = tokens.pop()
        if token["close"]:
            if depth:
                break
        elif token[0] in ("OR", "|", "AND"):
            joining = token[0] != "AND" and bool(parts)
        elif node := _node(token, tokens, operator=operator, depth=depth):
            parts.append(Either((parts.pop(), node)) if joining else node)
            joining = False
    return Every(tuple(parts))


def _node(token: re.Match[str], rest: list[re.Match[str]], *, operator: str, depth: int) -> Node | None:
    written = (token["operator"] or "").lower()
    value = " ".join((token["phrase"] or token["word"] or "").split())
    node: Node
    if token["open"]:
        node = _group(rest, operator=written if written in OPERATORS else operator, depth=depth + 1)
        if not node.parts:
            return None
    elif not written and value.endswith(":") and value[:-1].lower() in OPERATORS and rest:
        # "from: ann", with a space, means what "from:ann" does.
        following = _node(rest.pop(), rest, operator=value[:-1].lower(), depth=depth)
        if following is None:
            return None
        node = following
    elif not value:
        return None
    elif written in OPERATORS:
        node = Term(written, value)
    else:
        node = Term(operator, f"{token['operator']}:{value}" if written else value)
    return Not(node) if token["minus"] else node
