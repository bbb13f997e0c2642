from otto_dsl.language.values import durations
from otto_dsl.language.values.conversions import to_boolean


def test_words_that_are_neither_yes_nor_no_are_null():
    assert [to_boolean(each) for each in (" Yes", "FALSE", "Out of stock", 0, None)] == [
        True,
        False,
        None,
        False,
        None,
    ]


def test_durations_are_read_in_seconds():
    assert [durations.seconds(each) for each in ("500ms", "1.5s", "2m", "3 seconds")] == [0.5, 1.5, 120, 3]
    assert not any(map(durations.is_duration, (5, "5", "-1s", ".price")))
