"""Format numbers for display."""


def format_signed(number: int) -> str:
    return f"{number:+d}" if number else "0"


def format_count(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def format_platinum(amount: int, *, sign: bool = False) -> str:
    return f"{amount:+,}p" if sign and amount else f"{amount:,}p"


def format_probability(probability: float) -> str:
    """Format `probability` as a percentage. Only 0 and 1 are shown as "0%" and "100%"."""
    if 1e-12 < probability < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= probability < 1 - 1e-12 else f"{max(0, probability):.0%}"


def append_reason(text: str, reason: str) -> str:
    return f"{text}: {reason}" if reason else f"{text}."
