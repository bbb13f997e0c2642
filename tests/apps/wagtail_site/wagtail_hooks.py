from wagtail.snippets.models import register_snippet  # deptry: ignore[DEP001]
from wagtail.snippets.views.snippets import SnippetViewSet  # deptry: ignore[DEP001]

from .models import Expense


@register_snippet
class Expenses(SnippetViewSet):
    model = Expense
    list_display = list_export = ("title", "department", "amount", "due")
    search_fields = ("title",)
    search_backend_name = None
    ordering = ("pk",)
