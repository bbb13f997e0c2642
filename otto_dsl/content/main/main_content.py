"""A page's main content: its article, or else all of it but the boilerplate."""

from lxml import etree

from otto_dsl.content.main import boilerplate
from otto_dsl.content.main.article import article_in
from otto_dsl.content.normalise import Page
from otto_dsl.content.tree import Element


def main_content(page: Page) -> Element:
    boilerplate.tag_menus(page.body)
    boilerplate.drop_sharing(page)
    article = article_in(page)
    content = boilerplate.without_boilerplate(page.body) if article is None else article
    if page.title and content.find(".//h1") is None:
        heading = etree.Element("h1")
        heading.text, heading.tail, content.text = page.title, content.text, None
        content.insert(0, heading)
    return content
