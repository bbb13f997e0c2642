"""What a visual editor needs: the steps of a text, and trying a command as far as one of them."""
