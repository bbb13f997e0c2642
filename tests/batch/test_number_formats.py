from datetime import timedelta

import pytest

from otto_dsl.batch.inputs.number_formats import UnsupportedFormat, format_duration, format_number

ACCOUNTING = r'_($* #,##0.00_);_($* \(#,##0.00\);_($* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("number", "code", "shown"),
    [
        (21340001, "00000-0000", "02134-0001"),
        (123456, r"\I\N\V\-0000", "INV-123456"),
        (612345678, '0#" "##" "##" "##" "##', "06 12 34 56 78"),
        (5551234, r"[<=9999999]###\-####;\(###\)\ ###\-####", "555-1234"),
        (2.675, "0.00", "2.68"),
        (-0.001, "0.00", "0.00"),
        (12.5, ".0#", "12.5"),
        (0.256, "0.0%", "25.6%"),
        (1234567, '#,##0,"K"', "1,235K"),
        (-1234.5, ACCOUNTING, "$(1,234.50)"),
        (-1234.5, r"#,##0.00\ [$€-407]", "-1,234.50 €"),
        (1.5, 'General" kg; net"', "1.5 kg; net"),
        (0, '"Yes";"Yes";[Red]"No"', "No"),
    ],
)
def test_a_number_is_shown_as_excel_shows_it(number, code, shown):
    assert format_number(number, code) == shown


@pytest.mark.parametrize(
    ("seconds", "code", "shown"),
    [(93_600, "[h]:mm", "26:00"), (3_725, "[mm]:ss", "62:05"), (65.25, "mm:ss.0", "01:05.3")],
)
def test_a_duration_is_shown_as_excel_shows_it(seconds, code, shown):
    assert format_duration(timedelta(seconds=seconds), code) == shown


@pytest.mark.parametrize("code", ["# ?/?", "0.00E+00"])
def test_other_formats_are_not_guessed_at(code):
    with pytest.raises(UnsupportedFormat):
        format_number(0.5, code)
