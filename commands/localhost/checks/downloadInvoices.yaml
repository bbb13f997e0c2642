version: 1
command: downloadInvoices
recording: downloadInvoices.har
result: downloadInvoices.json
rules:
  invoices: {minRows: 1, required: [number, date, total, file]}
