"""Checks that read the written files, never the compiler's memory."""
