"""The socket to the browser, and the calls that go over it."""
