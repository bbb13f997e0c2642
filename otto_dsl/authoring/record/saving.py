"""Saving the sign-in commands that a recording gave."""

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.core.settings import Settings
from otto_dsl.language.model import folders
from otto_dsl.language.model.bundled import command_folders


def save_auth_pair(settings: Settings, site: str, texts: dict[str, str]) -> list[str]:
    """In the user's own commands, where a single file finds them. A site's existing ones are kept."""
    existing = folders.command_files(folders.site_folders(command_folders(settings)).get(site, ()))
    return [
        str(yaml_writer.save(text, None, settings.own_commands / site, name))
        for name, text in texts.items()
        if name not in existing
    ]
