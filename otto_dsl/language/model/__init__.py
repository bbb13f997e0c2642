"""What a command is: its steps, its verbs and its schema."""
