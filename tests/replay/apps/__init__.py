"""The apps under test, and the server in front of them."""
