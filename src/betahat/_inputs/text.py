"""Tell text that names categories from numbers, dates and identifiers that arrived as text."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from betahat._base import listing

# Patterns are left as text, since compiling them would slow the package's import.
# An amount is one number, with any symbols and a unit on either side: "USD 11.00", "(3)", "12 m2".
AMOUNT = r"(\D*?)([.,]?\d(?:[\d.,'’_\s]*\d)?(?:e[-+]?\d+)?)(\W*(?:[^\W\d]\D*\d?)?)"
DATE = (
    r"(\d{1,4}([-/.:])\d\d?\2\d{2,4}|\d\d?[- ][a-z]+\.?[- ,]+\d{2,4}|[a-z]+\.? \d\d?,? \d{4})"
    r"([ t,].*)?"
)
BAND = r"[<>≤≥]=?\s*\d+|\d+\+"  # as of ages
PLACEHOLDER = r"#.*|n[./]?a\.?|nan|null|none|missing|unknown|\W*"
MANY = 10  # levels, from which a pattern among them is no accident


def fault(labels: Sequence[object], rows: int) -> str | None:
    """Why these distinct values of a column are probably not categories, and what to do."""
    texts = [str(label) for label in labels]
    words = [word for text in texts if not re.fullmatch(PLACEHOLDER, word := text.strip().lower())]
    if 2 * sum(bool(re.fullmatch(DATE, word)) for word in words) >= len(words) > 0:
        return (
            f"holds dates as text ({listing(texts, 2)}); turn them into numbers (such as days "
            "since a start) or categories (such as the month)"
        )
    if 2 * _count_amounts(words) >= len(words) > 0:
        odd_first = sorted(texts, key=lambda text: bool(re.fullmatch(r"-?\d+(\.\d+)?", text)))
        return (
            f"holds numbers as text ({listing(odd_first, 3)}); convert it to a numeric type, "
            "minding decimal commas, units and markers of missing values"
        )
    if len(texts) >= 2 * MANY and len(texts) > rows / 2:
        return (
            f"has {len(texts)} different values in {rows} rows ({listing(texts, 2)}), like an "
            "identifier or free text; drop it"
        )
    counts = Counter(text.strip() for text in texts)
    if twins := [text for text in texts if counts[text.strip()] > 1]:
        return f"has levels that differ only in spaces ({listing(twins)}); strip them"
    return None


def _count_amounts(words: Sequence[str]) -> int:
    """How many are plain numbers, or amounts in the commonest unit."""
    by_unit = defaultdict(list)
    for word in words:
        if (match := re.fullmatch(AMOUNT, word)) and not re.fullmatch(BAND, word):
            before, number, after = match.groups()
            by_unit[re.sub(r"[^\w ]", "", before).lstrip(), re.sub(r"\W", "", after)].append(number)
    plain = by_unit.pop(("", ""), [])
    counts = [len(numbers) for unit, numbers in by_unit.items() if _are_amounts(unit[0], numbers)]
    return len(plain) + max(counts, default=0)


def _are_amounts(prefix: str, numbers: list[str]) -> bool:
    """Whether numbers that share a unit measure something. "36 months" and "store 12" are names."""
    if not all(number.isdigit() for number in numbers):
        return True
    numbered = min(map(int, numbers)) <= 3 and max(map(int, numbers)) <= 2 * len(numbers)
    return len(numbers) >= MANY and (not prefix or (prefix.endswith(" ") and not numbered))
