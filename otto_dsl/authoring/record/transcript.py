"""The steps so far: gestures folded into what a careful person would have written."""

from __future__ import annotations

from dataclasses import asdict

from otto_dsl.authoring.record.entries import Column, Gesture, RecordedStep, as_name
from otto_dsl.authoring.record.sign_in import SignIn


class Transcript:
    """Every gesture has the `document` and `url` that it happened in, and its `target` has its `frame`."""

    def __init__(self, url: str) -> None:
        self.entries = [RecordedStep("navigate", url)]
        self.sign_in: SignIn | None = None

    @property
    def last(self) -> RecordedStep:
        return self.entries[-1]

    def find(self, id: int) -> RecordedStep | None:
        return next((entry for entry in self.entries if entry.id == id), None)

    def draft(self) -> dict[str, object]:
        """As JSON, for codegen.py."""
        return {"steps": list(map(asdict, self.entries)), "signIn": self.sign_in and asdict(self.sign_in)}

    # What happens in the page

    def gesture(self, gesture: Gesture) -> None:
        verb = gesture["verb"]
        self._note_address(gesture["url"])
        if verb == "password":
            self.sign_in = self.sign_in or SignIn()
            self.sign_in.begin(self.entries, gesture)
        elif self.sign_in and self.sign_in.includes(self.entries, gesture):
            return
        elif verb == "click":
            self._click(gesture)
        elif verb == "press":
            on = {"on": gesture["target"]} if "target" in gesture else {}
            self.entries.append(RecordedStep("press", gesture["key"], on, gesture))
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
        taken = {each.input_name for each in self.entries if each.input_name}
        has_no_text = entry.options["with"] is None
        wanted = has_no_text or not entry.input_name
        entry.input_name = (entry.input_name or as_name(entry.words, "text", taken)) if wanted else None

    def remove_column(self, column: Column) -> None:
        self.last.columns.remove(column)
        if not self.last.columns:
            self.entries.pop()

    def _note_address(self, url: str) -> None:
        self.last.only_reads |= self.last.gesture.get("leadsTo") == url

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
            if hover := gesture["hover"]:
                self.entries.append(RecordedStep("hover", hover["target"], gesture=gesture | hover))
            self.entries.append(RecordedStep("click", gesture["target"], gesture=gesture))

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
        entry.options = {} if value is True else {"with": value}
        if value is None:
            self.toggle_input(entry)

    def _drop_noise_before(self, typing: Gesture) -> None:
        """The click that put the cursor in the field, or an Enter that only began a new line."""
        last = self.last
        if not last.is_on(typing):
            return
        if last.verb == "click" and last.gesture["onField"]:
            self.entries.pop()
        elif last.gesture.get("mayBeText"):
            before = self.entries[-2].options.get("with") if self.entries[-2].is_on(typing) else ""
            if (typing["value"] or "").count("\n") > (before or "").count("\n"):
                self.entries.pop()
