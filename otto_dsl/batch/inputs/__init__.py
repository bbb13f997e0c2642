"""Reading a batch's rows from a spreadsheet."""
