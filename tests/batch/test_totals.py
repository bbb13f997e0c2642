import pytest

from otto_dsl.batch.inputs.totals import total_rows
from otto_dsl.formats.csv_reader import read_csv

SHEETS = {
    "any label": ("Ada;10 Bob;20 Cy;5 Yhteensä;35", [5]),
    "above the others": ("All;35 Ada;10 Bob;20 Cy;5", [2]),
    "with a note under it": ("Ada;10 Bob;20 Cy;5 Due;35 Thanks", [5]),
    "money": ("Ada;1.000,10€ Bob;0,20€ Cy;-5,00€ Due;995,30€", [5]),
    "dollars": ("Ada;$1,000.10 Bob;$0.20 Cy;-$5 Due;$995.30", [5]),
    "of two rows, with a label": ("Ada;10 Bob;20 Gesamtsumme;30", [4]),
    "of two rows, with no name": ("Ada;10 Bob;20 ;30", [4]),
    "that is out of date": ("Ada;10 Bob;20 Total;25", [4]),
    "subtotals": ("Ada;10 Bob;21 North;31 Cy;5 Di;7 South;12 Both;43", [4, 7, 8]),
    "with tax": ("Ada;10 Bob;20 Cy;5 Net;35 Tax;7 Gross;42", [5, 7]),
    "three amounts": ("Ada;10 Bob;20 Cy;30", []),
    "counting": ("a;1 b;2 c;3 d;4 e;5 f;6", []),
    "equal amounts": ("a;5 b;5 c;5 d;5", []),
    "a sum by chance in one column of three": ("a;1;7;9 b;1;8;2 c;1;3;4 d;3;5;6", []),
    "a name that holds the word": ("Ada;10 Bob;20 Total-Energies;99", []),
}


@pytest.mark.parametrize(("rows", "totals"), SHEETS.values(), ids=SHEETS)
def test_rows_of_totals(rows, totals):
    sheet = read_csv("name;amount\n" + rows.replace(" ", "\n"), ["name", "amount"])
    assert sorted(total_rows(sheet.lines)) == totals
