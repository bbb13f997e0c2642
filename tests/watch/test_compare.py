import pytest

from otto_dsl.watch import keys
from otto_dsl.watch.compare import compare
from otto_dsl.watch.records import Snapshot


def fields_changed(old, new, elapsed=3600, **options):
    before, after = (
        Snapshot([{"id": 1, **old}], key=("id",)),
        Snapshot([{"id": 1, **new}], elapsed, key=("id",)),
    )
    return [name for each in compare(before, after, **options).differences for name in each.fields]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("3 hours ago", "4 hours ago"),
        ("59 minutes ago", "about an hour ago"),
        ("just now", "1 hr. ago"),
        ("#7 opened 2 days ago by ada", "#7 opened last week by ada"),
        ("#81 opened now by ada", "#81 opened 1 minute ago by ada"),
        ("gestern", "vor 2 Tagen"),
        ("3 hours from now", "2 hours from now"),
        ("Today 10:32", "Yesterday 10:32"),
        ("6 days ago", "Jan 3, 2026"),
        ("Ends in 3 hours", "Ends in 2 hours"),
        ("2d 4h left", "2d 3h left"),
        ("vor 59 Minuten", "vor 1 Stunde"),
        ("publié il y a 9 heures", "publié il y a 10 heures"),
        ("2 часа назад", "5 часов назад"),
        ("3時間前", "4時間前"),
        (["b", "a"], ["a", "b"]),
        ([{"at": "1 day ago"}], [{"at": "2 days ago"}]),
        (5, 5.0),
    ],
)
def test_this_is_not_a_change(old, new):
    assert fields_changed({"text": old}, {"text": new}) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("5 points, 3 hours ago", "6 points, 4 hours ago"),
        ("5 Punkte vor 3 Stunden", "6 Punkte vor 4 Stunden"),
        ("opened 3 hours ago", "closed 3 hours ago"),
        ("3 hours ago", "never"),
        ("Delivery in 2 days", "Delivery in 9 days"),
        ("Delivery in 9 days", "Delivery in 2 days"),
        ("Delivery today", "Delivery in 9 days"),
        ("3 left", "2 left"),
        ("3 hours", "4 hours"),
        ("5m", "10m"),
        ("Red", "red"),
        ("2026-01-01T10:00:00Z", "2026-01-01T11:00:00Z"),
        ("x\ud800", "y\ud800"),
        (["a"], ["a", "a"]),
        (None, 0),
    ],
)
def test_this_is_a_change(old, new):
    assert fields_changed({"text": old}, {"text": new}) == ["text"]


def test_a_short_time_counts_as_relative_only_in_a_field_with_such_a_name():
    old = dict.fromkeys(("age", "postedAt", "length", "usage", "Dateigröße"), "5m")
    assert fields_changed(old, dict.fromkeys(old, "6m")) == ["length", "usage", "Dateigröße"]


def test_a_field_inside_a_field_is_named_and_can_be_ignored():
    old, new = {"by": {"name": "A", "karma": 1}}, {"by": {"name": "B", "karma": 2}}
    assert fields_changed(old, new) == ["by.name", "by.karma"]
    assert fields_changed(old, new, ignored=["by.karma"]) == ["by.name"]
    assert fields_changed(old, new, ignored=["by"]) == []


def listed(letters, cut=None):
    return Snapshot(
        [{"rank": f"{n}.", "id": each} for n, each in enumerate(letters, 1)], cut=cut, key=("id",)
    )


@pytest.mark.parametrize(
    ("old", "new", "cut", "expected"),
    [
        ("abcd", "dcba", None, ""),
        ("abcd", "nabc", None, "+n -d"),
        ("abcd", "nabc", "end", "+n"),
        ("abcd", "acde", "end", "-b"),
        ("abcd", "bcde", "end", "-a"),
        ("abcd", "abnc", "end", "+n"),
        ("abcd", "ndab", "end", "+n"),
        ("abcd", "cadn", "end", "+n"),
        ("abcd", "wxyz", "end", "+w +x +y +z"),
        ("abcd", "abcdn", "end", "+n"),
        ("abcd", "bcdn", "start", "+n"),
        ("abcd", "bcdn", "either", "+n"),
        ("abcd", "nabc", "either", "+n"),
    ],
)
def test_order_and_sliding_past_a_limit_are_not_changes(old, new, cut, expected):
    found = compare(listed(old, cut), listed(new, cut)).differences
    assert not any(each.fields for each in found)
    assert " ".join(f"+{each.new['id']}" if each.new else f"-{each.old['id']}" for each in found) == expected


def test_a_list_that_falls_below_its_limit_has_lost_its_last_row():
    [difference] = compare(listed("abcd", "end"), listed("abc")).differences
    assert (difference.old["id"], difference.new) == ("d", None)


@pytest.mark.parametrize(
    ("rows", "key"),
    [
        ([{"title": "A", "id": 1}, {"title": "B", "id": 2}], "id"),
        ([{"rank": 1, "price": 5, "plant": "A"}, {"rank": 2, "price": 6, "plant": "B"}], "plant"),
        ([{"No.": "1", "Name": "A"}, {"No.": "2", "Name": "B"}], "Name"),
        ([{"name": "A", "link": "https://s.test/a"}, {"name": "B", "link": "https://s.test/b"}], "link"),
        ([{"link": "/a?visit=1", "name": "A"}, {"link": "/b?visit=1", "name": "B"}], "name"),
        ([{"authorId": 7, "url": "/a"}, {"authorId": 9, "url": "/b"}], "url"),
        ([{"authorId": 7, "postId": 3}, {"authorId": 9, "postId": 4}], "postId"),
        ([{"title": "A", "orderId": "A-77"}, {"title": "B", "orderId": "A-91"}], "orderId"),
        ([{"t": "1 hour ago", "cost": "$5", "x": "A"}, {"t": "2 days ago", "cost": "$6", "x": "B"}], "x"),
        ([{"status": "open", "plant": "Fern"}], "plant"),
        ([{"name": "A", "size": "S"}, {"name": "A", "size": "M"}, {"name": "B", "size": "S"}], "name size"),
        ([{"date": "2026-01-01", "total": 4}, {"date": "2026-01-02", "total": 9}], "date"),
    ],
)
def test_the_key_is_a_unique_field_that_is_likely_to_stay(rows, key):
    assert keys.choose(Snapshot(rows), None, (), None) == tuple(key.split())


def test_a_price_is_never_the_key(fails):
    with fails("duplicate_key") as caught:
        keys.choose(Snapshot([{"name": "A", "price": 5}, {"name": "A", "price": 6}]), None, (), None)
    assert "--key name --key price" in caught.value.hint


def test_a_key_that_is_new_on_each_visit_gives_way_to_a_steady_one():
    def visit(number, names):
        return Snapshot([{"link": f"/{number}/{name}", "name": name} for name in names], key=("link",))

    assert keys.choose(visit(2, "abcn"), visit(1, "abc"), (), None) == ("name",)
    assert keys.choose(visit(2, "xyz"), visit(1, "abc"), (), None) == ("link",)
