import pytest

from tests.support import grids

pytestmark = pytest.mark.widgets

STEP = "extract: {anyOf: [{role: grid}, {role: treegrid}]}"


@pytest.mark.parametrize("library", grids.LIBRARIES)
@pytest.mark.parametrize(("count", "width", "pinned"), [(400, 3, 0), (60, 14, 1)], ids=["long", "wide"])
def test_a_real_grid_is_read_whole_with_the_plain_step(extract, web, library, count, width, pinned):
    rows = [{f"C{x}": None if (x + y) % 23 == 7 else f"{y}/{x}" for x in range(width)} for y in range(count)]
    grids.serve(web, "https://shop.test/list", library, rows, pinned=pinned)
    assert extract(STEP) == rows
