"""What a person does in `otto record`, turned into the steps of a command."""
