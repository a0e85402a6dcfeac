"""One message as .eml, or many as .mbox."""

import email
import hashlib
import re
from contextlib import suppress
from datetime import UTC, datetime
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime

from apps.calendar.details import YEARS
from apps.calendar.occurrences import DAY
from apps.importing.batch import Attached, Batch, Letter
from apps.importing.errors import Refused
from apps.importing.masking.words import tidy
from apps.importing.readers.encodings import usual_encoding
from apps.inbox import markup
from apps.inbox.addresses import Address, distinct
from apps.inbox.parts import MAX_FILES, MAX_RECIPIENTS

MAX_MESSAGES = 2000
MAX_TEXT = 50_000
MAX_TAGS = 20_000
MAX_HEADER = 20_000
_SEPARATOR = re.compile(rb"^From \S+ +([^\n]{0,60}\d\d:\d\d[^\n]{0,30})\n(?=[\w-]+:)", re.MULTILINE)
_HISTORY = re.compile(
    r"^(?:-{2,9} ?Original Message ?-{2,9}|(?:_{9,99}\n+)?From: .{1,200}\n+(?:Sent|Date): .*"
    r"|On .{1,200}(?:\n.{0,200})?wrote:(?!(?:\s{0,9}\n>.*)))$",
    re.MULTILINE,
)
_INTRODUCTION = re.compile(r"^.{0,200}\d.{0,200}(?:\n.{0,200})?:\s*\Z", re.MULTILINE)


def read(name: str, content: bytes, batch: Batch) -> None:
    content = b"\n".join(content.splitlines()).lstrip() + b"\n"
    pieces = _SEPARATOR.split(content, MAX_MESSAGES + 1)
    boxed = len(pieces) > 1 and not pieces[0]
    messages = list(zip(pieces[1::2], pieces[2::2], strict=True)) if boxed else [(b"", content)]
    if len(batch.letters) + len(messages) > MAX_MESSAGES:
        raise Refused(f"An import can hold {MAX_MESSAGES:,} messages. Export one folder or label at a time.")
    for number, (stamp, source) in enumerate(messages, 1):
        where = f"{name}, message {number}" if boxed else name
        try:
            message = email.message_from_bytes(
                re.sub(rb"(?m)^>(>*From )", rb"\1", source) if boxed else source
            )
            if not boxed and not {"from", "to", "subject", "date"} & {key.lower() for key in message}:
                raise Refused("This is not mail: it has no From, To, Subject or Date line.")
            batch.letters.append(_letter(where, message, stamp.decode("ascii", "ignore"), batch))
        except Refused:
            raise
        except RecursionError:
            batch.skip(where, "Its parts are nested too deeply.")
        except (ValueError, MessageError) as error:
            batch.skip(where, str(error))


def _letter(where: str, message: Message, stamp: str, batch: Batch) -> Letter:
    senders = _addresses(message, "from") or _addresses(message, "sender")
    if not senders:
        raise ValueError("It has no sender's address.")
    readers = {kind: _addresses(message, kind) for kind in ("to", "cc", "bcc")}
    if sum(map(len, readers.values())) > MAX_RECIPIENTS:
        raise ValueError(f"It has more than {MAX_RECIPIENTS} recipients.")
    attached: list[str] = []
    body, subject = tidy(_body(message, attached)).strip(), _header(message, "subject")[:1000]
    for name in attached:
        batch.skip(
            f"{where}, attachment {name}", "Its contents are left out: names in them can't be replaced."
        )
    if len(body) > MAX_TEXT:
        # At a line's end, so that no number or address is cut to a shape that isn't recognised.
        body = re.sub(r"\n[^\n]{0,1000}\Z", "", body[:MAX_TEXT])
        batch.skip(f"{where}, end of the text", f"Only the first {MAX_TEXT:,} characters are imported.")
    at = _moment(_header(message, "date")) or _moment(stamp)
    if at is None:
        batch.notes.append(f"{where} has no date that can be read, so it arrives now.")
    text, quoted = _without_history(body)
    own, answers = (
        _keys(message, "message-id"),
        _keys(message, "in-reply-to") + _keys(message, "references")[::-1],
    )
    return Letter(
        where=where,
        key=own[0]
        if own
        else hashlib.sha256(ascii((senders, readers, subject, at, body)).encode()).hexdigest(),
        answers=answers,
        thread=_header(message, "x-gm-thrid"),
        sender=senders[0],
        readers=readers,
        delivered_to=_addresses(message, "delivered-to")[:1],
        subject=subject,
        text=text,
        quoted=quoted,
        attachments=[Attached.named(name) for name in attached[:MAX_FILES]],
        at=at,
        automatic=_header(message, "auto-submitted").lower() not in ("", "no"),
    )


def _raw(message: Message, name: str) -> list[str]:
    values = [value[:MAX_HEADER] for key, value in message.raw_items() if key.lower() == name]
    texts = (
        each if each.isascii() else _text(each.encode("utf-8", "surrogateescape"), None) for each in values
    )
    return [" ".join(text.split()) for text in texts]


def _decoded(value: str) -> str:
    with suppress(ValueError, LookupError, MessageError):
        value = re.sub(r"=\?[^?\s]+\?\w\?[^?]*\?=(?: =\?[^?\s]+\?\w\?[^?]*\?=)*", _encoded_words, value)
    # What is still encoded would carry a name past the mask.
    return " ".join(tidy(re.sub(r"=\?\S+\?=", "", value)).split())


def _encoded_words(match: re.Match[str]) -> str:
    return str(make_header(decode_header(match[0])))


def _header(message: Message, name: str) -> str:
    return _decoded("".join(_raw(message, name)[:1]))


def _keys(message: Message, name: str) -> list[str]:
    return re.findall(r"[^\s<>,]+@[^\s<>,]+|(?<=<)[^\s<>]+(?=>)", _header(message, name)[-2000:])


def _addresses(message: Message, name: str) -> list[Address]:
    found, surname = [], ""
    # Entry by entry, because one bad entry makes the parser give up on a whole list.
    for entry in re.findall(r'(?:"[^"]*"|[^,;])+', ",".join(_raw(message, name))[:MAX_HEADER]):
        shown, address = (getaddresses([entry.replace("[", "(").replace("]", ")")]) or [("", "")])[0]
        if not address and (angled := re.fullmatch(r"([^<]*)<([^<>]+)> *", entry)):
            shown, address = angled.groups()
        shown = _decoded(f"{surname}, {shown}" if surname and len(shown.split()) == 1 else shown)[:120]
        party = Address(address, "" if "@" in shown else shown)
        surname = "" if "@" in entry or ":" in entry else entry.strip()
        if party.valid:
            found.append(party)
    return distinct(found)


def _moment(text: str) -> datetime | None:
    # Gmail's separator lines have the zone before the year.
    text = re.sub(r"([-+]\d{4}) (\d{4})$", r"\2 \1", text.strip())
    for parse in (parsedate_to_datetime, datetime.fromisoformat):
        with suppress(ValueError, OverflowError):
            moment = parse(text)
            moment = moment.replace(tzinfo=moment.tzinfo or UTC)
            # Dates move by the newest, so one from a wrong clock would push the rest into the far past.
            return moment if moment.year in YEARS and moment < datetime.now(UTC) + DAY else None
    return None


def _text(content: bytes, charset: str | None) -> str:
    try:
        return content.decode(charset or usual_encoding(content), "replace")
    except LookupError:
        raise ValueError(f"Its character set, {charset}, is not known.") from None


def _body(part: Message, attached: list[str]) -> str:
    """The names of its attachments are added to `attached`."""
    kind, content = part.get_content_type(), part.get_payload()
    if part.get_content_maintype() == "multipart":
        if not isinstance(content, list):
            raise ValueError("Its parts can't be told apart. It may have been cut short.")
        texts = [_body(each, attached) for each in content if isinstance(each, Message)]
        shown = [text for text in texts if text.strip()]
        return "\n\n".join(shown[:1] if kind == "multipart/alternative" else shown)
    if kind not in ("text/plain", "text/html") or part.get_content_disposition() == "attachment":
        # An invitation's calendar part, or a signature, has no name and says nothing that the text doesn't.
        if name := _decoded(part.get_filename() or "attached message" * (kind == "message/rfc822")):
            attached.append(name[:255])
        return ""
    payload = part.get_payload(decode=True)
    text = _text(payload if isinstance(payload, bytes) else b"", part.get_content_charset())
    if kind == "text/html":
        if text.count("<") > MAX_TAGS:
            raise ValueError(f"Its HTML has more than {MAX_TAGS:,} tags.")
        return markup.to_text(markup.sanitise(text))
    if str(part.get_param("format")).lower() == "flowed":
        joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(r"(?<!\n--) \r?\n(?=[^>\r\n])", joint, text)
    return text


def _without_history(body: str) -> tuple[str, str]:
    """What the sender wrote, and the earlier mail that it quotes at its end. Answers between quotes stay."""
    lines = body.split("\n")
    while lines and (lines[-1].startswith(">") or not lines[-1].strip()):
        lines.pop()
    cut = len("\n".join(lines))
    if cut < len(body) and (introduction := _INTRODUCTION.search(body, max(cut - 400, 0), cut)):
        last = body.rfind("\n", 0, cut) + 1
        cut = last if re.match(r"On |Am |Le |El |\d", body[last:]) else introduction.start()
    if (marker := _HISTORY.search(body, 0, cut)) and "Forwarded message" not in body[: marker.start()]:
        cut = marker.start()
    return (body[:cut].strip(), body[cut:].strip()) if body[:cut].strip() else (body, "")
