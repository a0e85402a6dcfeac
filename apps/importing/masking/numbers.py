"""Stand-ins for phone, card and account numbers. They are worked out each time, and never stored."""

import re
from random import Random

from apps.importing.masking.memory import Memory

_MONEY = r"(?:[$€£¥]|\b(?:USD|EUR|GBP|CAD|AUD|CHF)\b)"
_WRAP = r"(?:[ .–-]{1,3}| ?\n[> ]{0,8})"
IBAN = re.compile(
    r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2}(?: ?(?=[A-Z]{0,3}\d)[A-Z0-9]{4}){0,5}"
    r"(?: ?(?=[A-Z]{0,2}\d)[A-Z0-9]{1,3})?\b"
)
CARD = re.compile(
    rf"(?<![\d+])(?:[2-6]\d{{3}}(?:{_WRAP}\d{{4}}){{3}}|3\d{{3}}{_WRAP}\d{{6}}{_WRAP}\d{{5}})(?!\d)"
)
PHONE = re.compile(
    rf"(?<![\d+])(?:\+?1{_WRAP}?)?(?:\(\d{{3}}\){_WRAP}?|\d{{3}}{_WRAP})\d{{3}}{_WRAP}\d{{4}}(?![ .-]?\d)"
)
IP = re.compile(r"(?<![\d.+])(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)(?!\.?\d)")
HARMLESS = re.compile(
    rf"{_MONEY} ?\d{{1,9}}(?:[,. ]\d{{3}}(?!\d)){{0,4}}(?:[.,]\d\d?)?(?![\d-])"
    rf"|(?<![\d+-])\d{{1,9}}(?:[,. ]\d{{3}}){{0,4}}(?:[.,]\d\d?)? ?{_MONEY}(?! ?\d)"
    r"|(?<![\d+.-])(?<![\d)] )(?:(?:19|20)\d\d ?[-/–] ?(?:19|20)\d\d"
    r"|[012]?\d[.:][0-5]\d ?[-–] ?[012]?\d[.:][0-5]\d"
    r"|[1-9]\d{0,6}\.\d\d|[1-9]\d{0,2}(?:\.\d{3}){1,3},\d\d)(?![ ./-]?\d)"
    r"|(?<!\d)[012]?\d(?::[0-5]\d){1,2}(?!\d)"
)
LABELLED = re.compile(
    r"(?i)(\b(?:ending|ends|last (?:four|4)|account|acct|a/c|card|sort code|routing|bsb|cvv|cvc|pin|ssn"
    r"|passport|security code|(?:customer|member|policy|tax) (?:id|no|number)|ext|extension|zip|postcode)\b"
    r"(?:[ .:#]{1,4}(?:in|with|no|number|digits|is|are|code)\b){0,3}[ .:#]{0,4}"
    r"(?:[a-z]{1,4}-?)?|[*x•]{4}[ -]?)"
    r"(\d{3,6}|\d\d[ -]\d\d[ -]\d\d)(?![ ./,-]?\d)"
)
LONG = re.compile(r"(?:\+ ?|\(\+?)?\d(?:(?:[ ./–-]|\) ?-?| ?\(| [-/] )?\d){6,400}")
_CALLED = re.compile(r"(?i)\b(?:call|phone|tel|mobile|cell|fax|ring|dial|reach)\b[^\d\n]{0,16}$")
_NOT_CALLED = re.compile(
    r"(?i)\b(?:account|acct|a/c|order|invoice|ref|routing|ssn|id|po)\b[^\d\n]{0,12}$|\w-?$"
)


def digits_of(text: str) -> str:
    return "".join(str(int(each)) for each in text if each.isdecimal())


class Numbers:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self._phones: set[str] = set()

    def phone(self, text: str) -> str:
        """By its last seven digits, which every way of writing it shares. 555 01xx is kept for fiction."""
        self._phones.add(key := digits_of(text)[-7:])
        area, line = divmod(self.memory.draw(f"phone {key}"), 100)
        return f"+1 {201 + area % 780} 555 01{line:02}"

    def other(self, text: str) -> str:
        """Of the same shape. The last four digits follow from the last four, as in `ending in 4242`."""
        digits = digits_of(text)
        dice = Random(self.memory.draw(f"number {digits}"))
        head = "".join(dice.choice("123456789") for _ in digits[:-4])
        tail = digits[-4:]
        span = 10 ** len(tail)
        moved = (int(tail or 0) + 1 + self.memory.draw(f"tail {tail}") % max(span - 1, 1)) % span
        return _poured(f"{head}{moved:0{len(tail)}}", text)

    def card(self, text: str) -> str:
        """It passes the Luhn check, and begins as the networks' test numbers do."""
        digits = digits_of(self.other(text))
        options = (f"400000{check}{digits[7:]}" for check in range(10))
        return _poured(next(filter(_passes_luhn, options)), text)

    def iban(self, text: str) -> str:
        return re.sub("[A-Z]", "X", self.other(text))

    def ip(self, text: str) -> str:
        return f"192.0.2.{self.memory.draw(f'ip {text}') % 254 + 1}"

    def long(self, text: str, before: str) -> tuple[str, str]:
        """The kind and the stand-in of seven digits or more. `before` is the text that leads up to them."""
        digits = digits_of(text)
        if 13 <= len(digits) <= 19 and text[0].isdecimal() and digits[0] != "0" and _passes_luhn(digits):
            return "card", self.card(text)
        dialled = text[0] in "+(" or _CALLED.search(before)
        likely = digits[-7:] in self._phones or (not text.isdecimal() and len(digits) > 9)
        if len(digits) <= 15 and (dialled or (likely and not _NOT_CALLED.search(before))):
            return "phone", "(" * (text.count("(") > text.count(")")) + self.phone(text)
        return "number", self.other(text)


def _poured(digits: str, shape: str) -> str:
    supply = iter(digits)
    return "".join(next(supply) if each.isdecimal() else each for each in shape)


def _passes_luhn(digits: str) -> bool:
    return (
        sum(sum(divmod(int(each) * (1 + place % 2), 10)) for place, each in enumerate(digits[::-1])) % 10 == 0
    )
