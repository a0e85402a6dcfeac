import pytest
from django.core.exceptions import ValidationError

from apps.inbox.grammar import Either, Every, Not, Term, parse

ANN, BO, WORD = Term("from", "ann"), Term("from", "bo"), Term("", "quote")


@pytest.mark.parametrize(
    ("query", "parts"),
    [
        ("FROM:ann quote", (ANN, WORD)),
        ("from: ann", (ANN,)),
        ("quote from:ann OR from:bo", (WORD, Either((ANN, BO)))),
        ("from:(ann OR bo)", (Every((Either((ANN, BO)),)),)),
        ("-from:ann -quote", (Not(ANN), Not(WORD))),
        ('subject:"price  list', (Term("subject", "price list"),)),
        ("re:quote", (Term("", "re:quote"),)),
        ('OR quote ) "" () OR', (WORD,)),
    ],
)
def test_a_query_is_read_as_mail_users_expect(query, parts):
    assert parse(query) == Every(parts)


@pytest.mark.parametrize("query", ["x" * 501, "x " * 31, "(" * 7 + "x"])
def test_a_query_past_the_limits_is_refused(query):
    with pytest.raises(ValidationError, match="up to"):
        parse(query)
