"""Stand-ins for mail addresses and domains, which agree with those of their people and companies."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

from apps.importing.masking import words
from apps.importing.masking.names import Names
from apps.importing.masking.words import fold, listed
from seeds.stock import plain, stock

FREEMAIL = "mailbox.example"


@dataclass(frozen=True)
class Home:
    """The company that is imported into."""

    name: str
    domain: str
    teams: Mapping[str, str]


def label_of(domain: str) -> str:
    """The part that names its owner: `acme` in mail.acme.co.uk."""
    parts = domain.lower().strip(".").split(".")
    return parts[-3] if parts[2:] and parts[-2] in listed("shared_hosts") else parts[-2:][0]


def side_of(address: str) -> str:
    """Whom an address or a domain belongs to. At a public provider, each address is its own side."""
    label = label_of(address.rpartition("@")[2])
    return address.lower() if label in listed("freemail") else label


def is_role(address: str) -> bool:
    return set(re.findall(r"[^\W\d_]+", address.lower().partition("@")[0].partition("+")[0])) <= listed(
        "roles"
    )


class Addresses:
    def __init__(self, names: Names, home: Home) -> None:
        self.names, self.memory, self.home = names, names.memory, home
        self._taken = set(self.memory.values())

    def adopt(self, ours: str) -> None:
        """Make a domain, or one address, the company's own."""
        if "@" in ours:
            self.memory.put(f"ours {ours.lower()}", "yes")
            return
        self.memory.put(f"ours {label_of(ours)}", "yes")
        core, trade = _split(label_of(ours))
        self.names.assign(core, "company", self.home.name.split()[0])
        if trade:
            self.names.assign(core + trade, "company", self.home.name)

    def is_ours(self, address: str) -> bool:
        return any(self.memory.get(f"ours {each}") for each in (address.lower(), side_of(address)))

    def domain(self, domain: str) -> str:
        label = label_of(domain)
        if self.is_ours(domain):
            return self.home.domain
        if label in listed("freemail"):
            return FREEMAIL
        if label in listed("public"):
            return f"{label}.example"
        if known := self.memory.get(f"domain {label}"):
            return known
        name = (self.memory.get(f"label {fold(label)}") or "").partition(":")[2]
        name = name or self.names.company(" ".join(_split(label)).replace("-", " ").title())
        if plain(name) in ("", fold(label)):
            name = self.names.fresh(label)
        else:
            self.names.assign(label, "company", name)
        return self.memory.put(f"domain {label}", f"{plain(name)}.example")

    def address(self, address: str, person: str = "") -> str:
        """`person` is the stand-in of its owner's name, if that is known."""
        local, _, host = address.lower().rpartition("@")
        local = local.partition("+")[0]
        if known := self.memory.get(key := f"address {local}@{host}"):
            return known
        ours = self.is_ours(address)
        domain = self.home.domain if ours else self.domain(host)
        parts = re.findall(r"[^\W\d_]+", local)
        if parts and is_role(address):
            teams = stock("importing/words")["teams"]
            team = next((name for name in self.home.teams if set(parts) & set(teams[name].split())), "")
            if ours and team:
                return self.memory.put(key, self.home.teams[team])
            stem = "-".join(parts)
        else:
            person = self._owner(parts, person) or self.names.fresh(key, words.given_names_like(""))
            if ours and " " not in person:
                person += f" {self.names.fresh(key, words.surnames())}"
            stem = ".".join(filter(None, map(plain, person.split()))) or "someone"
        # A colleague's two addresses are one member of staff.
        options = (f"{stem}{number if number > 1 else ''}@{domain}" for number in count(1))
        self._taken.add(free := next(each for each in options if ours or each not in self._taken))
        return self.memory.put(key, free)

    def _owner(self, parts: list[str], person: str) -> str:
        if person:
            if len(parts) == 1 and len(parts[0]) > 3 and not words.is_english(parts[0]):
                self.names.assign(parts[0], "person", person.split()[0])
            return person
        named = [part for part in parts if len(part) > 2 and not words.is_everyday(part)]
        if len(parts) == 2 and words.is_given_name(parts[0]):
            named = parts
        return (
            self.names.person(" ".join(named[:-1]), named[-1])
            if named[1:]
            else self.names.person("".join(named))
        )


def _split(label: str) -> tuple[str, str]:
    """`acmefreight` as a name and a trade."""
    trades = (
        each for each in sorted(listed("trades")) if label.endswith(each) and len(label) > len(each) + 3
    )
    trade = max(trades, key=len, default="")
    return label.removesuffix(trade).strip("-"), trade
