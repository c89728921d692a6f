"""A small shop for Django's admin to show."""
