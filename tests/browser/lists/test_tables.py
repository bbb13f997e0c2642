PEOPLE = """<table><thead><tr><th>Name ▲<th>Age<th>Page</thead>
  <tr><th scope=row>Ann<td>31<td><a href=/ann>see</a>
  <tr><th scope=row>Bo<td><td><a href=/bo>see</a>
  <tfoot><tr><td>Total<td>31<td></table>"""


def test_a_table_is_read_by_its_headers(extract):
    assert extract("extract: table", PEOPLE) == [
        {"Name": "Ann", "Age": "31", "Page": "see"},
        {"Name": "Bo", "Age": None, "Page": "see"},
    ]


def test_columns_are_picked_by_header_from_a_table_or_its_rows(extract):
    fields = "fields: {age: {column: age, type: number}, page: {column: Page, css: a, attr: href}}"
    expected = [{"age": 31, "page": "https://shop.test/ann"}, {"age": None, "page": "https://shop.test/bo"}]
    assert extract(f"extract: table\n{fields}", PEOPLE) == expected
    assert extract(f"extract: thead tr, tbody tr\n{fields}") == expected


def test_spanning_cells_fill_every_place_they_cover(extract):
    html = """<table><tr><th colspan=4>Sales
      <tr><th rowspan=2>Region<th colspan=2>2025<th rowspan=2>Note
      <tr><th>H1<th>H2
      <tr><td rowspan=2>North<td>1<td>2<td>a
      <tr><td colspan=2>3<td>b</table>"""
    assert extract("extract: table", html) == [
        {"Region": "North", "2025 H1": "1", "2025 H2": "2", "Note": "a"},
        {"Region": "North", "2025 H1": "3", "2025 H2": "3", "Note": "b"},
    ]


def test_repeated_and_missing_headers_lose_no_column(extract):
    html = """<table><tr><td><th>Price<th>Price<th hidden>Id
      <tr><td>Tea<td>1<td>2<td hidden>7<tr><td><th>Price<th>Price
      <tr><td>Milk<td>3<td>4<td hidden>8<td>cold</table>"""
    assert extract("extract: table", html) == [
        {"column 1": "Tea", "Price": "1", "Price 2": "2", "column 4": None},
        {"column 1": "Milk", "Price": "3", "Price 2": "4", "column 4": "cold"},
    ]


def test_a_table_without_headers_keeps_its_first_row(extract):
    html = "<table><tr><th>Size<td>L<tr><th>Colour<td><table><tr><td>red</table></table>"
    assert extract("extract: body > table", html) == [
        {"column 1": "Size", "column 2": "L"},
        {"column 1": "Colour", "column 2": "red"},
    ]


def test_an_aria_grid_is_a_table(extract):
    html = """<div role=grid><div role=row><span role=columnheader>Id</span>
      <span role=columnheader>City</span></div>
      <div role=rowgroup><div role=row><span role=gridcell>1</span><span role=gridcell>Oslo</span></div>
      <div role=row><span role=gridcell aria-colindex=2>Rome</span></div></div></div>"""
    assert extract("extract: {role: grid}", html) == [
        {"Id": "1", "City": "Oslo"},
        {"Id": None, "City": "Rome"},
    ]


def test_a_missing_column_names_those_that_are_there(failure):
    error = failure("extract: table\nfields: {name: {column: Nmae}}", PEOPLE)
    assert error.code == "target_not_found"
    assert "Name, Age, Page" in error.message
    assert error.hint == 'Did you mean "Name"?'


def test_tables_with_different_columns_are_not_mixed(failure):
    assert failure("extract: table", PEOPLE + "<table><tr><th>X<tr><td>1</table>").code == "ambiguous_target"


def test_a_banner_in_place_of_rows_is_not_a_row(failure):
    error = failure("extract: table", "<table><tr><th>A<th>B<tr><td colspan=2>No data</table>")
    assert "no rows of data" in error.message


def test_a_subheading_across_the_table_is_not_a_row(extract):
    html = "<table><tr><th>A<th>B<tr><td>1<td>2<tr><td colspan=2>Older<tr><td>3<td>4</table>"
    assert extract("extract: table", html) == [{"A": "1", "B": "2"}, {"A": "3", "B": "4"}]


def test_labels_down_the_side_make_one_record(extract):
    html = """<main><h1>Dune</h1><table><tr><th>Pages:<td>412<tr><th>Year<td>1965<tr><th>Year<td>1984</table>
      <dl><dt>Cover<dd>Soft</dl></main>"""
    assert extract("extract: table\none: true", html) == {"Pages": "412", "Year": "1965", "Year 2": "1984"}
    assert extract("extract: table\nfields: {pages: {column: pages}}") == [{"pages": "412"}]
    assert extract("extract: main\nfields: {title: h1, cover: {column: Cover}}") == [
        {"title": "Dune", "cover": "Soft"}
    ]


def test_a_cell_with_only_an_icon_gives_its_alternative_text(extract):
    cells = [
        "<img alt=Yes width=9 height=9>",
        "<svg width=9 height=9><title>Yes</title></svg>",
        "<svg width=9 height=9><use href=#tick /></svg>",
        "<i class=tick title=Yes></i>",
        "<span role=img aria-label=Yes></span><img alt=No hidden>",
        "<img alt=Tick width=9 height=9> Yes",
        "<img alt='' width=9 height=9><span title=Price></span>",
        "<img alt=Loading… width=9 height=9>",
    ]
    html = (
        "<style>.tick::before { content: '✓' }</style><svg><symbol id=tick><title>Yes</title></symbol></svg>"
    )
    html += "<table><tr><th>Tool<th><img alt=Stocked width=9 height=9>" + "".join(
        f"<tr><td>Hoe<td>{each}" for each in cells
    )
    assert [row["Stocked"] for row in extract("extract: table", html)] == ["Yes"] * 6 + [None] * 2
    assert extract("extract: table\none: true\nfields: {has: {column: column 2}}") == {"has": "Yes"}
