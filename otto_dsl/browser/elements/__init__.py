"""Finding a page's elements, and acting on them."""
