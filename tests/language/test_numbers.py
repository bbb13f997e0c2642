import pytest

from otto_dsl.core.errors import CommandError
from otto_dsl.language.values.conversions import to_number

# By locale.
READ = {
    None: {
        "1,234 points": 1234,
        "$1,299.00": 1299,
        "1.299,50 €": 1299.5,
        "1\u202f234,5": 1234.5,
        "1'234.5": 1234.5,
        "1,23,456": 123456,
        "1,5": 1.5,
        "0,125": 0.125,
        "1.234": 1.234,
        "12.": 12,
        ".5": 0.5,
        "$.75": 0.75,
        "Rs.500": 500,
        "S/.50": 50,
        "1.5e3": 1500,
        "9007199254740993": 9007199254740993,
        "1½ cups": 1.5,
        "¾": 0.75,
        "２，５００円": 2500,
        "١٬٢٥٠٫٥": 1250.5,
        "१२३": 123,
        # Signs
        "-$5.50": -5.5,
        "- $12.00": -12,
        "-USD 12.00": -12,
        "USD -12": -12,
        "CHF-12.50": -12.5,
        "Balance: -Rp 500": -500,
        "Discount -$12": -12,
        "−3 °C": -3,
        "12,00- €": -12,
        "12.00-": -12,
        "(£12.00)": -12,
        "$(1,200)": -1200,
        "(12,50 €)": -12.5,
        "(12)": 12,
        "Postage (£4.50)": 4.5,
        "12,-": 12,
        "Rs 500/-": 500,
        "item-5": 5,
        "SKU-123": 123,
        "5-star": 5,
        # Scales and units
        "1.2k": 1200,
        "3.4M views": 3_400_000,
        "2 Million": 2_000_000,
        "£5m": 5_000_000,
        "5 M€": 5_000_000,
        "$1.5T": 1_500_000_000_000,
        "1.2B": 1_200_000_000,
        "2B views": 2_000_000_000,
        "₹4.5 Lakh": 450_000,
        "2 lakh crore": 2_000_000_000_000,
        "1,2 Mio.": 1_200_000,
        "1.2万": 12000,
        "3千万": 30_000_000,
        "1.2만": 12000,
        "$(1.2)M": -1_200_000,
        "$9 T-shirt": 9,
        "5 km": 5,
        "5 m": 5,
        "5m ago": 5,
        "5 miles": 5,
        "500 milliliters": 500,
        "12 MB": 12,
        "85 m2": 85,
        "85 m²": 85,
        # Digits that are no second number
        "$19⁹⁹": 19.99,
        "35€99": 35.99,
        "4,210[3]": 4210,
        "4.5 out of 5 stars": 4.5,
        "4.5/5": 4.5,
        "$19.99 $19.99": 19.99,
        "1.2.3": None,
        "discuss": None,
        None: None,
    },
    "de": {
        "1.234": 1234,
        "1,234": 1.234,
        "1.5": 1.5,
        ",45 €": 0.45,
        "1.299 €": 1299,
        "2 Billionen": 2 * 10**12,
    },
    "en-US": {"1.299 €": 1.299},
    "en-IN": {"₹4.5 Cr": 45_000_000},
    "es-419": {"$1,234": 1234, "2.5 mil": 2500},
    "da": {"-kr 4.120": -4120},
    "ru": {"1,2 тыс.": 1200, "3 млн руб.": 3_000_000},
    "tr": {"₺12 B": 12000},
}
REFUSED = {
    "thousands or decimals": ["€1.299", "1.299 €", "Rp 15.000", "1.899,-", "1,799 €"],
    "more than one number": [
        "3 offers from $219.50",
        "1 1/2",
        "10-20",
        "$20 $15",
        "50/50",
        "3万5000",
        "2026-01-05",
    ],
    "raised digits": ["4,210³", "10²"],
    "could multiply": [
        "100m",
        "$5 MM",
        "₹1.5L",
        "512B",
        "512 B",
        "2700K",
        "24K gold",
        "1,2 тыс.",
        "2,5 mil",
        "3 Tsd.",
        "1,200.00 CR",
    ],
    "minus sign": ["Teapot - $12", "¥1,200-", "▼ 2.5%"],
    "in brackets": ["(1,234.50)"],
}


@pytest.mark.parametrize("locale", READ)
def test_a_number_is_read_as_people_read_it(locale):
    read = {text: to_number(text, locale) for text in READ[locale]}
    assert read == READ[locale]
    assert list(map(type, read.values())) == list(map(type, READ[locale].values()))


@pytest.mark.parametrize(("cause", "text"), [(cause, text) for cause in REFUSED for text in REFUSED[cause]])
def test_an_unclear_number_is_refused_with_the_cause(cause, text):
    with pytest.raises(CommandError, match=cause):
        to_number(text)


def test_the_filter_uses_the_locale(value):
    assert [value("${{ '1.299 €' | number }}", locale=locale) for locale in ("de", "en")] == [1299, 1.299]
