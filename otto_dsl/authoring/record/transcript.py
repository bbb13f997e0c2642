"""The steps so far: gestures folded into what a careful person would have written."""

from __future__ import annotations

from itertools import takewhile

from otto_dsl.authoring.record import addresses
from otto_dsl.authoring.record.entries import Column, Gesture, RecordedStep, as_name
from otto_dsl.authoring.record.sign_in import SignIn


class Transcript:
    """Every gesture has the `document` and `url` that it happened in, and its `target` has its `frame`."""

    def __init__(self, url: str) -> None:
        self.entries = [RecordedStep("navigate", url)]
        self.sign_in: SignIn | None = None
        # A warning, if the page's end of the recorder has failed.
        self.missed: str | None = None

    @property
    def last(self) -> RecordedStep:
        return self.entries[-1]

    def find(self, id: int) -> RecordedStep | None:
        return next((entry for entry in self.entries if entry.id == id), None)

    def steps(self) -> list[RecordedStep]:
        """The entries without the clicks that only took the cursor out of a field."""
        before = [None, *self.entries]
        return [
            entry
            for previous, entry in zip(before, self.entries, strict=False)
            if not (previous and previous.is_field and entry.gesture.get("isIdle") and not entry.sent)
        ]

    def typed(self) -> list[str]:
        """What the person has typed or chosen, the latest first."""
        values = (entry.example for entry in reversed(self.entries) if entry.verb in ("fill", "select"))
        return [value for value in values if isinstance(value, str) and value.strip()]

    # What happens in the page

    def gesture(self, gesture: Gesture) -> None:
        verb = gesture["verb"]
        self._note_address(gesture["url"])
        if verb == "missed":
            self.missed = f"A step may be missing, because otto could not record it: {gesture['name']}"
        elif verb == "password":
            self.sign_in = self.sign_in or SignIn()
            self.sign_in.begin(self.entries, gesture)
        elif self.sign_in and self.sign_in.includes(self.entries, gesture):
            return
        elif "since" in gesture:
            self._fold(gesture)
        elif gesture.get("closesChoice") and self.last.parts:
            self.last.parts.append(_plain_step(gesture))
        elif verb == "click":
            self._click(gesture)
        elif verb == "press":
            self._drop_refused_try(gesture)
            self.entries.append(_plain_step(gesture))
        else:
            self._change(gesture)

    def arrived(self, url: str, way: str | None) -> None:
        """`way` is how the person took the browser there: navigate, back or reload. None if the page did."""
        self._note_address(url)
        if way is None or (self.sign_in and self.sign_in.under_way):
            return
        if way == "navigate" and self.last.verb == "navigate" and len(self.entries) > 1:
            self.entries.pop()
        self.entries.append(RecordedStep("navigate", url if way == "navigate" else way))

    def opened_popup(self) -> None:
        if self.last.verb in ("click", "press"):
            self.last.options["popup"] = True

    def answered_dialog(self, accepted: bool, text: str | None) -> None:
        if self.last.verb in ("click", "press"):
            self.last.options["dialog"] = "accept" if accepted else "dismiss"
            if text:
                self.last.options["answer"] = text

    def downloaded(self) -> None:
        if self.last.verb == "click":
            self.last.verb, self.last.options = "download", {}

    def table(self, table: Gesture) -> None:
        """The columns picked so far on one page."""
        if self.sign_in:
            self.sign_in.end(self.entries, table)
        self._note_address(table["url"])
        if not self._goes_on_reading(table):
            self.entries.append(RecordedStep("extract", None, gesture=table))
        entry = self.last
        # Columns picked on an earlier page of the list stay.
        earlier = [column for column in entry.columns if column["document"] != table["document"]]
        names = {column["pick"]: column["name"] for column in entry.columns}
        entry.main, entry.gesture, entry.columns = table["target"], table, earlier
        for field in table["fields"]:
            taken = {*names.values(), *(column["name"] for column in entry.columns)}
            name = names.get(field["pick"]) or as_name(field["plan"]["name"], "text", taken)
            entry.columns.append(field | {"name": name, "document": table["document"]})
        # Someone who pages on and then picks still means the whole list.
        while self.entries[-2].verb == "click" and self.entries[-2].words == table["nextName"]:
            del self.entries[-2]
            entry.whole_list = True

    # What the person asks for in the overlay

    def toggle_input(self, entry: RecordedStep) -> None:
        if entry.input_name and entry.example is not None:
            entry.input_name = entry.input_part = None
        elif entry.verb == "navigate":
            self.choose_part(entry, addresses.likeliest_part(entry.main).start)
        elif not entry.input_name:
            self._name_input(entry)

    def choose_part(self, entry: RecordedStep, start: int) -> None:
        entry.input_part = next((each for each in addresses.parts(entry.main) if each.start == start), None)
        self._name_input(entry)

    def _name_input(self, entry: RecordedStep) -> None:
        taken = {each.input_name for each in self.entries if each.input_name and each is not entry}
        entry.input_name = as_name(entry.label, "text" if entry.verb == "fill" else "choice", taken)

    def remove_column(self, column: Column) -> None:
        self.last.columns.remove(column)
        if not self.last.columns:
            self.entries.pop()

    def _note_address(self, url: str) -> None:
        self.last.has_arrived |= self.last.gesture.get("leadsTo") == url

    def _goes_on_reading(self, table: Gesture) -> bool:
        last = self.last
        return last.verb == "extract" and (
            last.gesture["document"] == table["document"] or last.main == table["target"]
        )

    def _turns_page(self, click: Gesture) -> bool:
        last = self.last
        if last.verb != "extract" or not last.gesture["next"]:
            return False
        return bool(
            click["name"] == last.gesture["nextName"] or (click["name"].isdecimal() and click["inPager"])
        )

    def _click(self, gesture: Gesture) -> None:
        last = self.last
        if gesture["double"] and last.verb == "click" and last.is_on(gesture):
            last.options["double"] = True
        elif self._turns_page(gesture):
            last.whole_list = True
        else:
            self._drop_refused_try(gesture)
            if hover := gesture["hover"]:
                self.entries.append(RecordedStep("hover", hover["target"], gesture=gesture | hover))
            self.entries.append(_plain_step(gesture))

    def _drop_refused_try(self, again: Gesture) -> None:
        """The site refused the form, and the person has corrected it. The command sends it once."""
        fields = self._fields_before(len(self.entries))
        first_try = self.entries[-len(fields) - 1]
        is_same = first_try.verb == again["verb"] and first_try.gesture.get("target") == again.get("target")
        was_saved = first_try.aftermath and first_try.aftermath.notice
        if fields and is_same and again.get("showsErrors") and not was_saved:
            self.entries.remove(first_try)
            for entry in reversed(fields):
                self._drop_earlier_value(entry)

    def _fold(self, choice: Gesture) -> None:
        """One step takes the place of the clicks and keys that it came from."""
        folded = [
            entry
            for entry in self.entries
            if entry.gesture.get("document") == choice["document"]
            and choice["since"] <= entry.gesture.get("move", 0) <= choice["move"]
        ]
        after = self.entries[self.entries.index(folded[-1]) + 1 :] if folded else []
        folded += takewhile(lambda each: each.gesture.get("closesChoice"), after)
        entry = RecordedStep(choice["verb"], choice["target"], _options(choice), choice)
        entry.parts = [part for each in folded for part in each.parts or [each]]
        entry.input_name = next((each.input_name for each in folded if each.parts), None)
        self.entries.insert(self.entries.index(folded[0]) if folded else len(self.entries), entry)
        self.entries[:] = [each for each in self.entries if each not in folded]
        self._drop_earlier_value(entry)

    def _fields_before(self, end: int) -> list[RecordedStep]:
        """The unbroken run of field steps that ends there, the latest first."""
        return list(
            takewhile(lambda each: each.is_field or each.gesture.get("isIdle"), self.entries[end - 1 :: -1])
        )

    def _drop_earlier_value(self, entry: RecordedStep) -> None:
        """Of two values for one field, only the later counts."""
        if entry not in self.entries:
            return
        for earlier in self._fields_before(self.entries.index(entry)):
            is_same_step = earlier.verb == entry.verb and earlier.words == entry.words
            if (is_same_step or entry.gesture.get("radio")) and _field_of(earlier) == _field_of(entry):
                entry.input_name = entry.input_name or earlier.input_name
                self.entries.remove(earlier)

    def _change(self, gesture: Gesture) -> None:
        verb, value = gesture["verb"], gesture["value"]
        if verb == "fill":
            self._drop_noise_before(gesture)
            # A chat box empties itself once Enter has sent the message.
            if value == "" and self.last.verb == "press" and self.last.is_on(gesture):
                return
        elif verb == "upload" and self.last.verb == "click" and gesture.get("hidden"):
            # The button that asked for the file.
            self.entries.pop()
        if not (self.last.verb == verb and self.last.is_on(gesture)):
            self.entries.append(RecordedStep(verb, gesture["target"], gesture=gesture))
        entry = self.last
        entry.options = _options(gesture)
        self._drop_earlier_value(entry)
        if value is None:
            self.toggle_input(entry)

    def _drop_noise_before(self, typing: Gesture) -> None:
        """The click that put the cursor in the field, or an Enter that only began a new line."""
        last = self.last
        # A code editor takes the keys in a hidden field, which is not what was clicked.
        if last.gesture.get("onText") and not last.gesture["onField"] and typing["value"] is None:
            self.entries.pop()
        if not last.is_on(typing):
            return
        if last.verb == "click" and last.gesture["onField"]:
            self.entries.pop()
        elif last.gesture.get("mayBeText"):
            before = self.entries[-2].options.get("with") if self.entries[-2].is_on(typing) else ""
            if (typing["value"] or "").count("\n") > (before or "").count("\n"):
                self.entries.pop()


def _plain_step(gesture: Gesture) -> RecordedStep:
    if gesture["verb"] == "click":
        return RecordedStep("click", gesture["target"], gesture=gesture)
    return RecordedStep(
        "press", gesture["key"], {"on": gesture["target"]} if "target" in gesture else {}, gesture
    )


def _options(change: Gesture) -> dict[str, object]:
    return {} if change["value"] is True else {"with": change["value"]}


def _field_of(entry: RecordedStep) -> object:
    radio = entry.gesture.get("radio")
    return (radio["buttons"], radio["group"]) if radio and radio["group"] else entry.main
