import pytest

from otto_dsl.core.errors import CommandError

STEP = "extract: {role: grid}"

GRID = """<style>[role=row], [role=row] > * { position: absolute; height: 30px }
[role=row] > * { width: 200px }</style>
<div id=grid role=grid><div id=head style="width:600px;height:30px;overflow:hidden;position:relative"></div>
<div id=box style="width:600px;height:300px;overflow:auto">
<div id=room style=position:relative></div></div></div>
<script>
const { count, width, numbered, declared, blanks, kept } = { numbered: true, ...OPTIONS }
if (numbered) Object.assign(grid, { ariaRowCount: (declared ?? count) + 1, ariaColCount: width })
Object.assign(room.style, { height: count * 30 + 'px', width: width * 200 + 'px' })
const range = (from, to) => Array.from({ length: to - from }, (_, at) => from + at)
const pool = range(0, 15).map(() => room.appendChild(document.createElement('div')))
function fill(row, y, role, text) {
  const left = Math.floor(box.scrollLeft / 200), shift = y < 0 ? box.scrollLeft : 0
  Object.assign(row, { role: 'row', ariaRowIndex: numbered ? y + 2 : null })
  row.style = `top:${Math.max(y, 0) * 30}px;width:100%`
  row.innerHTML = range(left, Math.min(left + 4, width)).map((x) => `<div role=${role}
    ${numbered ? `aria-colindex=${x + 1}` : ''} style=left:${x * 200 - shift}px>${text(x)}</div>`).join('')
}
function draw(text = (y, x) => `${y}/${x}`) {
  fill(head.firstChild ?? head.appendChild(document.createElement('div')), -1, 'columnheader', (x) => 'C' + x)
  const first = Math.min(Math.floor(box.scrollTop / 30), count - 14)
  for (const y of range(first, first + 14)) fill(pool[y % 14], y, 'gridcell', (x) => text(y, x))
  pool[14].hidden = !kept || (kept >= first && kept < first + 14)
  if (kept) fill(pool[14], kept, 'gridcell', (x) => text(kept, x))
}
let drawn = '0 0'
box.onscroll = () => {
  if (drawn === (drawn = `${box.scrollTop} ${box.scrollLeft}`)) return
  draw(blanks ? (y, x) => (x % 2 ? '' : `${y}/${x}`) : undefined)
  if (blanks) requestAnimationFrame(() => draw())
}
draw()
</script>"""


def grid(options):
    """A grid that draws 14 rows and 4 columns at a time, and uses its rows' elements again."""
    return GRID.replace("OPTIONS", f"{{{options}}}")


def cells(count, width):
    return [{f"C{x}": f"{y}/{x}" for x in range(width)} for y in range(count)]


def row(index, first_column, *texts, role="gridcell"):
    inside = (
        f"<span role={role} aria-colindex={at}>{text}</span>" for at, text in enumerate(texts, first_column)
    )
    return f"<div role=row aria-rowindex={index}>{''.join(inside)}</div>"


@pytest.mark.parametrize("more", ["", "numbered: false", "blanks: true"])
def test_a_grid_is_scrolled_both_ways_without_being_asked(extract, more):
    assert extract(STEP, grid(f"count: 40, width: 9, {more}")) == cells(40, 9)


@pytest.mark.parametrize("more", ["kept: 70", "blanks: true"])
def test_a_row_that_is_drawn_early_or_in_part_keeps_its_place_and_values(extract, more):
    assert extract(STEP, grid(f"count: 90, width: 2, {more}")) == cells(90, 2)


def test_a_column_that_is_out_of_view_can_be_named(extract, failure):
    assert extract(f"{STEP}\nfields: {{last: {{column: c8}}}}", grid("count: 20, width: 9")) == [
        {"last": f"{y}/8"} for y in range(20)
    ]
    assert "C7, C8" in failure(f"{STEP}\nfields: {{last: {{column: C9}}}}", timeout="20s").message


def test_a_grid_is_read_from_its_start_and_left_where_it_was(run, web):
    web.page("https://shop.test/", grid("count: 60, width: 2") + "<script>box.scrollTop = 600</script>")
    steps = """
    - {extract: {role: grid}, as: rows}
    - {script: return box.scrollTop, as: top}
    - return: ${{ [rows, top] }}"""
    assert run(steps) == [cells(60, 2), 600]


@pytest.mark.parametrize("numbered", ["true", "false"])
def test_a_saved_row_never_stands_for_the_row_that_took_its_element(run, web, fails, numbered):
    web.page("https://shop.test/", grid(f"count: 60, width: 2, numbered: {numbered}"))
    with fails("target_not_found"):
        run(f"- {STEP}\n  as: rows\n- click: ${{{{ rows[30] }}}}\n  timeout: 300ms")


def test_scrolling_can_be_turned_off(extract):
    assert extract(f"{STEP}\nscroll: false", grid("count: 60, width: 2")) == cells(14, 2)


def test_a_choice_of_rows_is_not_scrolled_and_says_so(extract, run):
    assert extract("extract: {role: row, contains: 3/0, nth: 1}", grid("count: 60, width: 2")) == [
        cells(4, 2)[3]
    ]
    assert "only those were searched" in run.warnings[0]


def test_fewer_rows_than_the_grid_declares_is_a_failure(extract):
    with pytest.raises(CommandError, match="has 50 rows, and otto found 20") as raised:
        extract(STEP, grid("count: 20, width: 2, declared: 50"))
    assert (raised.value.code, raised.value.details["partial"]) == ("incomplete_list", cells(20, 2))
    assert extract(f"{STEP}\nmaxPages: 1") == cells(20, 2)


def test_pinned_parts_are_joined_and_rows_are_ordered_by_their_numbers(extract):
    html = f"""<div role=grid aria-rowcount=3 aria-colcount=3>
      <div>{row(1, 2, "Code", "Shelf", role="columnheader")}
        {row(3, 2, "B2", "2")}{row(2, 2, "A1", "1")}</div>
      <div>{row(1, 1, "Name", role="columnheader")}
        {row(3, 1, "<b>Pot</b>")}{row(2, 1, "<b>Cup</b>")}</div></div>"""
    expected = [{"Name": "Cup", "Code": "A1", "Shelf": "1"}, {"Name": "Pot", "Code": "B2", "Shelf": "2"}]
    assert extract(STEP, html) == expected
    assert extract("extract: {role: row}") == expected
    assert extract("extract: '[role=row]:has([role=gridcell])'\nfields: {name: b, code: span}") == [
        {"name": "Cup", "code": "A1"},
        {"name": "Pot", "code": "B2"},
    ]


def test_groups_that_each_count_from_one_are_not_joined(extract):
    html = f"""<div role=grid><div>{row(1, 1, "Name", role="columnheader")}</div>
      <div>{row(1, 1, "Cup")}{row(2, 1, "Pot")}</div><div>{row(1, 1, "Jug")}</div></div>"""
    assert extract(STEP, html) == [{"Name": "Cup"}, {"Name": "Pot"}, {"Name": "Jug"}]


def test_a_header_in_a_table_of_its_own_names_the_columns(extract):
    html = """<div><table><thead><tr><th>Name<th>Age</table></div><div><table>
      <tr aria-hidden=true><td style=padding:0><div style=height:0;overflow:hidden>Name</div>
        <td style=padding:0>
      <tr><td>Ann<td>31</table></div>"""
    assert extract("extract: table", html) == [{"Name": "Ann", "Age": "31"}]


def test_a_form_control_gives_its_value(extract):
    html = """<table><tr><th>Count<th>Size<th>Note<th>Paid<th>Sent<th>Key<tr>
      <td><input id=count value=1> kg<input type=hidden value=7>
      <td><select><option>S<option selected>L</select>
      <td><textarea>Soon</textarea><td><input type=checkbox checked>
      <td><i role=switch aria-checked=false></i>
      <td><input type=password value=hunter2></table><script>count.value = 3</script>"""
    assert extract("extract: table", html) == [
        {"Count": "3 kg", "Size": "L", "Note": "Soon", "Paid": "true", "Sent": "false", "Key": None}
    ]
