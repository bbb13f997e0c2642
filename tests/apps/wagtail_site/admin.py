from django.contrib import admin  # deptry: ignore[DEP001]

from .models import Expense


@admin.register(Expense)
class ExpenseAdmin(admin.ModelAdmin):
    list_display = ("title", "department", "amount", "due", "paid")
    list_per_page = 20
    search_fields = ("title",)
    autocomplete_fields = ("owner",)
