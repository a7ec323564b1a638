"""Which apostrophes join two words (l'homme, John's), and which lie inside one (м'ясо, aujourd'hui)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

# A clitic attaches to many words that also stand alone. French jusqu' has about a dozen hosts, nearly all of them
# free; what follows Ukrainian м' or з' is mostly no word.
_LEAST_HOSTS = 5
_FREE_HOSTS = 0.6
# A string stands alone if it does so at least a tenth as often as it is attached. Stray spaces stay below that.
_ALONE = 0.1
_ELISION = re.compile("[b-df-hj-np-tv-zç]'[aeiouyhà-æè-ïò-öù-üœ]")


def clitic_splits(counts: Mapping[str, float]) -> dict[str, int | None]:
    """For each entry that is a word with a clitic, where to cut it; None if the word never stands alone.

    >>> nouns = ["homme", "eau", "air", "ami", "or"]
    >>> splits = clitic_splits(dict.fromkeys([*nouns, *("l'" + noun for noun in nouns), "l'on", "aujourd'hui"], 1))
    >>> splits["l'homme"], splits["l'on"], "aujourd'hui" in splits
    (2, None, False)
    """
    joined = [entry for entry in counts if "'" in entry[1:-1]]
    proclitics = _cuts({entry: entry.index("'", 1) + 1 for entry in joined}, counts, host_first=False)
    rest = {entry: entry.rindex("'", 0, -1) for entry in joined if entry not in proclitics}
    return proclitics | _cuts(rest, counts, host_first=True)


def elisions(entries: Iterable[str]) -> dict[str, int]:
    """Where to cut the entries that begin with an elided word of one letter, in a language that has such words.

    >>> elisions(["s'écria", "p'tit", "o'hara", "aujourd'hui"])
    {"s'écria": 2}
    """
    return dict.fromkeys(filter(_ELISION.match, entries), 2)


def fragments(counts: Mapping[str, float]) -> set[str]:
    """The entries that nearly always touch an apostrophe, and stand alone only where a space has strayed in.

    >>> fragments({"aujourd'hui": 90, "hui": 2, "can't": 50, "can": 200})
    {'hui'}
    """
    attached: dict[str, float] = defaultdict(float)
    for entry in counts:
        for piece in entry.split("'") if "'" in entry else ():
            attached[piece] += counts[entry]
    return {piece for piece, count in attached.items() if 0 < counts.get(piece, 0) < _ALONE * count}


def _cuts(cuts: Mapping[str, int], counts: Mapping[str, float], host_first: bool) -> dict[str, int | None]:
    hosts: dict[str, dict[str, str]] = defaultdict(dict)
    attached: Counter[str] = Counter()
    for entry, cut in cuts.items():
        host, clitic = (entry[:cut], entry[cut:]) if host_first else (entry[cut:], entry[:cut])
        hosts[clitic][entry] = host
        attached[host] += round(counts[entry])
    free = {host for host, count in attached.items() if counts.get(host, 0) >= _ALONE * max(count, 1)}
    found: dict[str, int | None] = {}
    for entries in hosts.values():
        if sum(host in free for host in entries.values()) >= max(_LEAST_HOSTS, _FREE_HOSTS * len(entries)):
            found |= {entry: cuts[entry] if host in free else None for entry, host in entries.items()}
    return found
