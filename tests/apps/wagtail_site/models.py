from django.conf import settings  # deptry: ignore[DEP001]
from django.db import models  # deptry: ignore[DEP001]
from wagtail.fields import RichTextField  # deptry: ignore[DEP001]

DEPARTMENTS = ["Finance", "Sales", "Legal", "Support"]


class Expense(models.Model):
    title = models.CharField(max_length=100, unique=True)
    department = models.CharField(max_length=20, choices=[(each, each) for each in DEPARTMENTS])
    amount = models.DecimalField(max_digits=8, decimal_places=2)
    due = models.DateField()
    paid = models.BooleanField(default=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True)
    note = RichTextField(blank=True)

    def __str__(self):
        return self.title
