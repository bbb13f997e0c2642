"""Makes the tables, and fills them from the JSON on standard input."""

import json
import sys

import django  # deptry: ignore[DEP001]
from django.core.management import call_command  # deptry: ignore[DEP001]


def seed(password, users, records):
    from django.contrib.auth.models import User  # deptry: ignore[DEP001]

    from .models import Expense

    call_command("makemigrations", "expenses", verbosity=0)
    call_command("migrate", verbosity=0)
    owners = {name: User.objects.create_superuser(name, password=password) for name in users}
    Expense.objects.bulk_create(
        Expense(**each | {"owner": owners[each["owner"]], "note": f"<p>{each['note']}</p>"})
        for each in records
    )


if __name__ == "__main__":
    django.setup()
    seed(**json.load(sys.stdin))
