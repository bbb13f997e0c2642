"""A place to drop a file, or to choose one."""

from collections.abc import Callable

from nicegui import events, ui

from otto_dsl.core import limits
from otto_dsl.ui.widgets import messages
from otto_dsl.ui.widgets.basics import box, button, text


def drop_zone(title: str, advice: str, max_bytes: int, on_file: Callable[[str, bytes], object]) -> None:
    async def received(event: events.UploadEventArguments) -> None:
        content = await event.file.read()
        upload.reset()
        on_file(event.file.name, content)

    def refuse() -> None:
        messages.notify_error(limits.exceeded("The file", max_bytes, "bytes"))

    upload = ui.upload(auto_upload=True, max_file_size=max_bytes, on_upload=received, on_rejected=refuse)
    upload.classes("drop-zone").props("flat")
    upload.add_slot("header", "<div hidden><q-uploader-add-trigger /></div>")
    with upload.add_slot("list"), box("empty"):
        ui.icon("upload_file")
        text(title, tag="h2")
        text(advice, "muted")
        # A browser opens its file picker only in the click's own handler.
        button("Choose a file").on(
            "click", js_handler=f"() => getElement({upload.id}).$refs.qRef.pickFiles()"
        )
