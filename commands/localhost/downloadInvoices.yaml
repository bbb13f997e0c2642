description: Download one month's invoices from the practice shop, into the folder "invoices".
tags: [practice]
requiresAuth: true
readOnly: true
inputFields:
  - {name: month, type: string, default: last month, description: "A month, such as March 2026."}
steps:
  - navigate: /invoices
  - extract: table.invoices tbody tr
    fields:
      number: {column: Invoice}
      date: {column: Date, type: date}
      total: {column: Total, type: number}
      _link: {css: a, attr: href}
      file:
        do:
          - download: ${{ _link }}
            to: invoices/
    where: ${{ date is during input.month }}
    as: invoices
  - return:
      invoices: ${{ invoices }}
