"""Dates and times of day in their usual spellings, as seconds since 1970 or since midnight."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from boostscope.datasets.reading.words import LATIN, Findings

Floats = NDArray[np.float64]
DAY = 86_400
TIME = (
    r"(?P<hour>\d\d?)[:.时](?P<minute>\d\d)分?(?:[:.]?(?P<second>\d\d)(?:[.,]\d+)?秒?)?"
    r" ?(?P<half>[ap]?)(?:\.?m\.?)? ?(?:z|utc|gmt)?(?:(?P<zone>[-+]\d\d):?(?P<zone_minute>\d\d)?)?"
)
PART, BETWEEN = rf"(\d{{1,4}}|[{LATIN}]{{3,9}})(?:st|nd|rd|th)?", r"(?:[-/.,年月 ]| de )+"
DATE = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    + PART.replace("(", "(?P<first>", 1)
    + BETWEEN
    + PART.replace("(", "(?P<middle>", 1)
    + f"(?:{BETWEEN}{PART.replace('(', '(?P<last>', 1)})?"
    + rf"[日月.]?(?:,?[ t]+{TIME})?$"
)
# In English, German, French, Spanish, Portuguese, Italian and Dutch, by how they begin.
MONTHS = (
    *("jan|jän|ene|gen", "feb|fév|fev", "mar|mär|mrt|maa|mrz", "apr|avr|abr", "may|mai|mag|mei"),
    *("jun|juin|giu", "jul|juil|lug", "aug|aoû|ago", "sep|set", "oct|okt|out|ott", "nov"),
    "dec|dez|déc|dic",
)
# Where the year, the month and the day stand.
ORDERS = {"month-first": (2, 0, 1), "day-first": (2, 1, 0), "year-first": (0, 1, 2)}
FIRST_YEAR, LAST_YEAR = 1000, 2999
# As in POSIX, 69 is 1969 and 68 is 2068.
CENTURY_TURN = 69


@dataclass(frozen=True)
class Dates:
    seconds: Floats  # NaN for a text that is no date.
    is_time_of_day: bool = False
    # The order that was taken, if the other would have fitted every value too.
    guessed_order: str = ""


def numbers_in(texts: pa.Array) -> Floats:
    digits = pc.if_else(pc.match_substring_regex(texts, r"^[-+]?\d+$"), texts, None)
    return np.array(digits.cast(pa.float64()).to_numpy(zero_copy_only=False))


def months_named(texts: pa.Array) -> Floats:
    words = pc.dictionary_encode(texts.fill_null(""))
    months = np.full(len(words.dictionary), np.nan)
    for number, names in enumerate(MONTHS, start=1):
        months[np.asarray(pc.match_substring_regex(words.dictionary, f"^(?:{names})"))] = number
    return months[np.asarray(words.indices)]


def clock_seconds(parts: list[pa.Array]) -> Floats:
    """Zero where there is no time. A time with a zone is moved to UTC."""
    hour, minute, second, _, zone, zone_minute = (np.nan_to_num(numbers_in(p)) for p in parts)
    is_after_noon, is_before = (np.asarray(pc.equal(parts[3].fill_null(""), half)) for half in "pa")
    hour = np.where(is_after_noon | is_before, hour % 12 + 12 * is_after_noon, hour)
    offset = 60 * zone + np.copysign(zone_minute, zone)
    seconds = 3600 * hour + 60 * (minute - offset) + second
    return np.where((hour <= 24) & (minute < 60) & (second <= 60), seconds, np.nan)


def days_of(year: Floats, month: Floats, day: Floats) -> Floats:
    year = np.where(year < 100, year + np.where(year < CENTURY_TURN, 2000, 1900), year)
    fits = (year >= FIRST_YEAR) & (year <= LAST_YEAR) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(fits, (year - 1970) * 12 + month - 1, 0).astype(np.int64)
    first, following = (
        (months + ahead).astype("M8[M]").astype("M8[D]").astype(np.int64) for ahead in (0, 1)
    )
    return np.where(fits & (day <= following - first), first + day - 1, np.nan)


def possible_dates(texts: pa.Array) -> Findings:
    """Each text as a time of day; the time after its date; whether it begins as 1.2.2024 does;
    and its day in each order."""
    texts = pc.utf8_lower(pc.utf8_normalize(texts, "NFKC"))
    texts = pc.replace_substring_regex(texts, r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3")
    clock = pc.extract_regex(texts, f"^{TIME}$")
    is_clock = np.asarray(clock.is_valid()) & np.asarray(
        pc.match_substring_regex(texts, ":|[.].*[.]")
    )
    times = np.where(is_clock, clock_seconds(clock.flatten()), np.nan)
    parts = pc.extract_regex(texts, DATE).flatten()
    is_dotted = np.asarray(pc.match_substring_regex(texts, r"^\d+[.]"))
    return times, clock_seconds(parts[3:]), is_dotted, *days_by_order(parts[:3])


def written_dates(possible: Findings, chosen_order: str, usual_order: str) -> Dates:
    """The texts are distinct, and in the order in which the column first has them."""
    times, clock, is_dotted, *by_order = possible
    readings = dict(zip(ORDERS, by_order, strict=True))
    counts = {order: np.count_nonzero(~np.isnan(days)) for order, days in readings.items()}
    if np.count_nonzero(~np.isnan(times)) > max(counts.values()):
        return Dates(times, is_time_of_day=True)

    fitting = [order for order in ORDERS if counts[order] == max(counts.values())]
    is_open = fitting[:2] == ["month-first", "day-first"] and not np.array_equal(
        readings["month-first"], readings["day-first"], equal_nan=True
    )
    if chosen_order and counts[chosen_order]:
        order, is_open = chosen_order, False
    elif is_open:
        order = likelier_order(readings, "day-first" if is_dotted.all() else usual_order)
    else:
        order = fitting[0]
    return Dates(DAY * readings[order] + clock, False, order * is_open)


def days_by_order(parts: list[pa.Array]) -> list[Floats]:
    numbers, named = list(map(numbers_in, parts)), list(map(months_named, parts))
    months = [np.fmin(number, name) for number, name in zip(numbers, named, strict=True)]
    # A month alone, as in 2024-03 or Mar 2024, stands for its first day.
    is_month = np.asarray(pc.equal(parts[2].fill_null("?"), ""))
    is_year_first = numbers[0] >= FIRST_YEAR
    year = np.where(is_year_first, numbers[0], numbers[1])
    year[(year < FIRST_YEAR) & np.isnan(named[0])] = np.nan
    whole_months = days_of(year, np.where(is_year_first, months[1], months[0]), np.ones(len(year)))
    return [
        np.where(is_month, whole_months, days_of(numbers[y], months[m], numbers[d]))
        for y, m, d in ORDERS.values()
    ]


def likelier_order(readings: dict[str, Floats], usual: str) -> str:
    """The one in which all dates are the first of a month, or else the one that is sorted."""

    def regularity(order: str) -> tuple[bool, bool, bool]:
        days = readings[order][~np.isnan(readings[order])].astype(np.int64).astype("M8[D]")
        is_monthly = bool((days == days.astype("M8[M]")).all())
        return is_monthly, bool((days[1:] >= days[:-1]).all()), order == usual

    return max(("month-first", "day-first"), key=regularity)


def counted_dates(numbers: Floats) -> Floats | None:
    """Dates written as one number: 20240131, a spreadsheet's count of days, or Unix time."""
    present = numbers[~np.isnan(numbers)]
    if len(present) and present.min() >= 1e8 and present.max() < 2**32:
        return np.floor(numbers)
    if len(present) and present.min() >= 10_000 and present.max() < 80_000:
        return np.round(DAY * (numbers - 25_569))
    days = days_of(numbers // 10_000, numbers // 100 % 100, numbers % 100)
    is_each = len(present) and present.min() >= 1e7 and (~np.isnan(days)).sum() == len(present)
    return DAY * days if is_each else None
