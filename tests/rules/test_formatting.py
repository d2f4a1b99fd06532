from rules.formatting import format_probability


def test_format_probability_never_rounds_to_0_or_100_percent():
    assert [format_probability(probability) for probability in (0, 0.001, 0.24, 0.999, 1)] == [
        "0%",
        "<1%",
        "24%",
        ">99%",
        "100%",
    ]
