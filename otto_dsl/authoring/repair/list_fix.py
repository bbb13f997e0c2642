"""Finds what an `extract` step should read on today's page, and says how to change the step."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, cast

from otto_dsl.authoring.codegen.column_types import typed_field
from otto_dsl.authoring.repair.column_scores import Profile, key_of
from otto_dsl.authoring.repair.findings import Finding
from otto_dsl.authoring.repair.list_matching import Choice, Match, Wanted, best_list, match_list
from otto_dsl.authoring.repair.snapshots import Listing, ListSnapshot
from otto_dsl.browser.elements.frames import Place
from otto_dsl.core.errors import CommandError

# A target or a field, as the page runtime takes it.
Plan = dict[str, Any]

_WHERE = ("target", "column", "attr", "without")
_NOTHING = {"target": ":not(*)"}
_MIN_AGREEMENT = 0.9
_ROWS_PREVIEWED = 5
_FROM_EXAMPLE = "reads the value of your example"


@dataclass
class Draft:
    """The step as it could be. `target` has no frame."""

    target: Plan
    fields: list[Plan]
    wanted: list[Wanted]
    match: Match | None = None


class ListFix:
    def __init__(
        self, place: Place, step: Draft, following: Any, snapshot: ListSnapshot | None, is_record: bool
    ) -> None:
        self._place = place
        self._step = step
        self._following = following
        self._snapshot = snapshot
        self._old = snapshot["list"] if snapshot else None
        self._is_record = is_record
        self._renames: dict[str, str] = {}
        self._renamed, self._renamed_next = step, following
        self._own = self._matched(step, has_own_rows=True)

    @property
    def has_rows(self) -> bool:
        return self._own.match is not None

    @property
    def works(self) -> bool:
        match = self._own.match
        # A step without fields takes whatever its rows say.
        return (
            bool(match)
            and not self._step.wanted[0].name
            or bool(match and all(each and each.is_own for each in match.choices))
        )

    def findings(self, example: dict[str, str]) -> list[Finding]:
        """None if the step needs no change."""
        if self._snapshot:
            step = self._step
            new = self._place.call(
                "repair_list.withNewNames", step.target, step.fields, self._following, self._snapshot["names"]
            )
            self._renames, self._renamed_next = new["renames"], new["next"]
            self._renamed = Draft(new["target"], new["fields"], step.wanted)
        if not self._step.wanted[0].name:
            return self._without_fields()
        draft = self._from_example(example) if example else self._own if self.works else self._best()
        draft = draft and self._with_new_fields(draft)
        if not draft or not draft.match or (not example and self._has_odd_rows(draft)):
            return [{"path": ["extract"], "wanted": self._samples(self._step.wanted)}]
        found = [*self._row_findings(draft), *self._field_findings(draft), *self._pager_findings(draft)]
        if fixed := next((each for each in found if "evidence" in each), None):
            fixed["preview"] = _preview(draft)
        return found

    def _without_fields(self) -> list[Finding]:
        """A table must still have the headers that its rows' keys come from."""
        if self.has_rows:
            return list(self._pager_findings(self._own))
        if not self._old:
            return [{"path": ["extract"]}]
        draft = self._matched(self._renamed, has_own_rows=True)
        if not draft.match:
            lists = self._place.call(
                "repair_list.otherLists", draft.fields, self._old_rows(), self._is_record
            )
            best = best_list([match_list(draft.wanted, self._old, each, False) for each in lists])
            draft = replace(draft, target=_mapping(best.listing["target"]), match=best) if best else draft
        choice = draft.match and draft.match.choices[0]
        if not (
            draft.match
            and choice
            and choice.is_own
            and draft.match.listing["headers"] == self._old["headers"]
        ):
            return [{"path": ["extract"]}]
        return [*self._row_findings(draft), *self._pager_findings(draft)]

    def _matched(self, draft: Draft, *, has_own_rows: bool = False) -> Draft:
        listing: Listing | None = self._place.call("repair_list.listAt", draft.target, draft.fields)
        return replace(draft, match=listing and match_list(draft.wanted, self._old, listing, has_own_rows))

    def _best(self) -> Draft | None:
        """The rows that the step finds already are kept if most fields are still in them."""
        own = self._own
        if not self._old:
            return own
        if own.match and 2 * sum(bool(each and each.is_own) for each in own.match.choices) > len(own.fields):
            return own
        renamed = self._renamed
        drafts = [own]
        if (renamed.target, renamed.fields) != (own.target, own.fields):
            drafts.append(self._matched(renamed, has_own_rows=True))
            if (match := drafts[-1].match) and all(each and each.is_own for each in match.choices):
                return drafts[-1]
        lists = self._place.call("repair_list.otherLists", renamed.fields, self._old_rows(), self._is_record)
        others = [match_list(own.wanted, self._old, each, False) for each in lists]
        best = best_list([*(each.match for each in drafts if each.match), *others])
        if not best or not any(best.choices):
            return None
        # A target that finds just these rows stays.
        same = (each for each in drafts if each.match and _has_same_rows(each.match.listing, best.listing))
        return next(same, None) or self._with_new_rows(best)

    def _has_odd_rows(self, draft: Draft) -> bool:
        """Whether a new target also finds a header, or rows that lack much of what every old row had."""
        if draft.target in (self._step.target, self._renamed.target) or not (
            draft.match and draft.match.is_whole
        ):
            return False
        columns = self._place.call("learn.valuesOf", draft.target, draft.fields)
        wanted = list(zip(draft.wanted, columns, strict=True))
        keys = [values for each, values in wanted if each.skips_row]
        usual = [values for each, values in wanted if each.before and all(each.before.values)]
        has_header = any(
            each.old and key_of(str(values[0])) in map(key_of, each.old["labels"])
            for each, values in wanted
        )
        return has_header or any(
            all(key[at] for key in keys)
            and 3 * sum(values[at] is None for values in usual) >= max(1, len(usual))
            for at in range(len(columns[0]))
        )

    def _old_rows(self) -> list[list[str]]:
        """The texts that the fields read in each old row, the longest first."""
        columns = [each.old["values"] for each in self._step.wanted if each.old and not each.old["attr"]]
        rows = [sorted(filter(None, row), key=len, reverse=True) for row in zip(*columns, strict=True)]
        return [row for row in rows if row]

    def _with_new_rows(self, match: Match) -> Draft | None:
        """Learn the list from two of its rows in turn, as a person's examples. Both must give the same list."""
        chosen = [
            (plan, each) for plan, each in zip(self._renamed.fields, match.choices, strict=True) if each
        ]
        rows = sorted(
            range(len(match.listing["rows"])),
            # A list's first row may be its header.
            key=lambda at: (-sum(each.profile.values[at] is not None for _, each in chosen), at == 0),
        )
        answers = [
            self._place.call("repair_list.relearn", _picks(chosen, at), None, self._is_record)
            for at in rows[:2]
        ]
        readings = [each for answer in answers for each in answer]
        if not answers[0] or len({each["count"] for each in readings}) > 1:
            return None
        learnt = {each["name"]: each for each in readings[0]["fields"]}
        by_columns = any("column" in each for each in learnt.values())
        fields = [
            plan
            if choice and choice.is_own and by_columns == ("column" in plan)
            else _moved(plan, learnt.get(plan["name"], _NOTHING))
            for plan, choice in zip(self._renamed.fields, match.choices, strict=True)
        ]
        wanted = [
            replace(each, pattern=choice.pattern) if choice else each
            for each, choice in zip(self._step.wanted, match.choices, strict=True)
        ]
        return self._matched(Draft(_mapping(readings[0]["target"]), fields, wanted))

    def _with_new_fields(self, draft: Draft) -> Draft:
        """A target for each column that was chosen. One that does not then read that column is no match."""
        if not draft.match:
            return draft
        fields, choices = list(draft.fields), list(draft.match.choices)
        moved = [at for at, each in enumerate(choices) if each and not each.is_own]
        for at in moved:
            choice = cast(Choice, choices[at])
            row = next(row for row, value in enumerate(choice.profile.values) if value)
            known = [draft.target, draft.fields]
            readings = self._place.call(
                "repair_list.relearn", _picks([(fields[at], choice)], row), known, False
            )
            fields[at] = _moved(fields[at], readings[0]["fields"][0] if readings else _NOTHING)
        listing = (
            self._place.call("repair_list.listAt", draft.target, fields) if moved else draft.match.listing
        )
        if not listing or listing["rows"] != draft.match.listing["rows"]:
            return replace(draft, match=None)
        for at in moved:
            choice = cast(Choice, choices[at])
            read = draft.wanted[at].profile(listing["fields"][at], choice.pattern)
            choices[at] = (
                replace(choice, profile=read) if read.agreement(choice.profile) >= _MIN_AGREEMENT else None
            )
        return replace(draft, fields=fields, match=replace(draft.match, choices=choices))

    def _from_example(self, example: dict[str, str]) -> Draft | None:
        """The example's fields are learnt again. The others are then looked for in the same rows."""
        own = self._own
        choices = own.match.choices if own.match else []
        others = [
            each for each, plan in zip(choices, own.fields, strict=False) if plan["name"] not in example
        ]
        question: dict[str, object] = {"examples": [example], "isRecord": self._is_record}
        readings = []
        if any(each and each.is_own and each.profile.filled for each in others):
            readings = self._readings(question | {"isRecord": False, "known": [own.target, own.fields]})
        drafts = [
            self._matched(self._draft_of(each, example)) for each in readings or self._readings(question)
        ]
        drafts = [each for each in drafts if each.match]
        if (
            len(
                {str(_preview(each, None)) + str(cast(Match, each.match).listing["count"]) for each in drafts}
            )
            > 1
        ):
            message = "That row can be read in more than one way."
            raise CommandError("no_confident_match", message, hint="Give the values of another row.")
        if not drafts:
            return None
        kept = self._matched(replace(drafts[0], target=own.target))
        is_same = kept.match and _has_same_rows(kept.match.listing, cast(Match, drafts[0].match).listing)
        return kept if is_same else drafts[0]

    def _readings(self, question: dict[str, object]) -> list[Plan]:
        answer = self._place.call("learn.fromExamples", question)
        if absent := answer["absent"]:
            nearest = ", ".join(f'"{text}"' for text in absent[0]["nearest"])
            raise CommandError(
                "value_not_found",
                f'The page does not show "{absent[0]["value"]}" ({absent[0]["name"]}).',
                hint=f"The nearest texts are: {nearest}." if nearest else "Copy it as the page shows it now.",
            )
        return list(answer["readings"])

    def _draft_of(self, reading: Plan, example: dict[str, str]) -> Draft:
        learnt = {each["name"]: each["field"] for each in reading["columns"] if each["name"] in example}
        by_columns = any("column" in each for each in learnt.values())
        fields = [
            _moved(plan, learnt[plan["name"]])
            if plan["name"] in learnt
            else _moved(plan, _NOTHING)
            if reading["is_new_list"] and "column" in plan and not by_columns
            else plan
            for plan in self._renamed.fields
        ]
        columns = self._place.call("learn.valuesOf", reading["rows"], fields)
        wanted = []
        for each, values in zip(self._step.wanted, columns, strict=True):
            if each.name in learnt:
                plan = learnt[each.name] | {"name": each.name}
                pattern = typed_field(plan, values, [example[each.name]]).get("match")
                each = replace(each, pattern=pattern, is_settled=True)  # noqa: PLW2901
            wanted.append(each)
        return Draft(_mapping(reading["rows"]), fields, wanted)

    def _row_findings(self, draft: Draft) -> Iterator[Finding]:
        if draft.match and draft.target != self._step.target:
            evidence = f"matches {draft.match.listing['count']} rows"
            is_renamed = draft.target == self._renamed.target
            yield self._change(["extract"], evidence, None if is_renamed else draft.target)

    def _field_findings(self, draft: Draft) -> Iterator[Finding]:
        assert draft.match
        for at, choice in enumerate(draft.match.choices):
            old, new, wanted = self._step.fields[at], draft.fields[at], self._step.wanted[at]
            path = ["fields", old["name"]]
            if not choice:
                yield {"path": path, "wanted": self._samples([wanted])}
            elif new != old or choice.pattern != wanted.pattern:
                is_renamed = new == self._renamed.fields[at] and choice.pattern == wanted.pattern
                parts = None if is_renamed else _parts(old, new)
                if parts is not None and choice.pattern != wanted.pattern:
                    parts["match"] = choice.pattern
                yield self._change(
                    path, _FROM_EXAMPLE if draft.wanted[at].is_settled else _why(choice), parts
                )

    def _pager_findings(self, draft: Draft) -> Iterator[Finding]:
        """A list may have become too short for a pager, so a `next` that finds nothing is no fault in itself."""
        pager = self._place.call("repair_list.pagerOf", draft.target, draft.fields, self._following)
        if pager["works"] or not pager["found"]:
            return
        evidence = "is what leads on from these rows"
        if self._following:
            renamed = self._place.call("repair_list.pagerOf", draft.target, draft.fields, self._renamed_next)
            yield self._change(["next"], evidence, None if renamed["works"] else _mapping(pager["found"]))
        elif self._snapshot and not self._snapshot["pager"]["found"] and draft.target != self._step.target:
            # The whole list was on one page, and is now on several.
            yield self._change(["next"], evidence, _mapping(pager["found"]))

    def _change(self, path: list[str], evidence: str, parts: Plan | None) -> Finding:
        """Without `parts`, by renaming alone, which keeps the author's wording."""
        if parts is None:
            return {"path": path, "evidence": evidence, "renames": self._renames}
        return {"path": path, "evidence": evidence, "parts": parts}

    def _samples(self, wanted: list[Wanted]) -> dict[str, str | None]:
        """What to ask for, each with a value that it once had. A link is found from the other values."""
        profiles = {each.name: each.before for each in wanted}
        asked = {name: each for name, each in profiles.items() if not (each and each.is_address)} or profiles
        return {
            name: each.filled[0] if each and each.filled else None for name, each in asked.items() if name
        }


def _has_same_rows(a: Listing, b: Listing) -> bool:
    return (a["count"], a["rows"]) == (b["count"], b["rows"])


def _picks(chosen: list[tuple[Plan, Choice]], row: int) -> list[Plan]:
    return [
        {"name": plan["name"], "refs": column["picks"][row], "attr": column["attr"], "all": "all" in plan}
        for plan, choice in chosen
        for column in [choice.profile.column]
        if choice.profile.values[row] and column["picks"][row]
    ]


def _moved(plan: Plan, learnt: Plan) -> Plan:
    """The field, reading from another place."""
    kept = {key: value for key, value in plan.items() if key not in _WHERE}
    return kept | {key: learnt[key] for key in _WHERE if key in learnt}


def _mapping(target: str | Plan) -> Plan:
    return {"css": target} if isinstance(target, str) else target


def _parts(old: Plan, new: Plan) -> Plan:
    """The keys to write in a field. None takes a key away."""
    parts = dict(_mapping(new.get("target") or ({} if "column" in new else ":scope")))
    for key in ("column", "attr", "without"):
        if (value := new.get(key)) != old.get(key):
            parts[key] = value[0] if key == "without" and value and len(value) == 1 else value
    return parts


def _why(choice: Choice) -> str:
    reasons = [
        name for name, weight in sorted(choice.evidence.items(), key=lambda each: -each[1]) if weight > 0.7
    ]
    return f"has {' and '.join(reasons[:2]) or 'the likeliest values'}"


def _preview(draft: Draft, limit: int | None = _ROWS_PREVIEWED) -> list[dict[str, str | None]]:
    assert draft.match
    profiles: dict[str, Profile] = {
        wanted.name or "text": choice.profile
        for wanted, choice in zip(draft.wanted, draft.match.choices, strict=True)
        if choice
    }
    rows = zip(*(each.values for each in profiles.values()), strict=True)
    return [dict(zip(profiles, row, strict=True)) for row in rows][:limit]
