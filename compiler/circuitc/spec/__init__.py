"""The task file: typed settings with units, and errors that point into the user's file."""
